package dev.nyala.internal.key;

import dev.nyala.internal.vector.BytesVector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts encoded keys, stably. It packs the next distinguishing bits of each key with the row's
 * number into one long and radix-sorts those, then repeats within each tie; so shared prefixes and
 * padding cost one pass, not one per comparison.
 */
public final class KeySort {
  private static final int INSERTION_SORT_ROWS = 16;
  private static final int RADIX_SORT_ROWS = 512;
  private static final int DIGIT_BITS = 11;

  /**
   * The outcome of a sort.
   *
   * @param rows in key order; null if they are in that order already
   * @param distinct whether no two keys are equal
   */
  public record Order(int @Nullable [] rows, boolean distinct) {
    /** The row at a place in key order. */
    public int row(int place) {
      return rows == null ? place : rows[place];
    }
  }

  private record Tie(int from, int to, int sharedBytes) {}

  private final BytesVector keys;
  private final int[] order;
  private final long[] packed;
  private final long[] spare;
  private final int rowBits;
  private final Deque<Tie> ties = new ArrayDeque<>();

  private boolean distinct = true;

  private KeySort(BytesVector keys) {
    this.keys = keys;
    this.order = IntStream.range(0, keys.size()).toArray();
    this.packed = new long[keys.size()];
    this.spare = new long[keys.size()];
    this.rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(keys.size());
  }

  public static Order order(BytesVector keys) {
    boolean distinct = true;
    for (int row = 1; row < keys.size(); row++) {
      int comparison = keys.compare(row - 1, keys, row);
      if (comparison > 0) {
        return new KeySort(keys).sort();
      }
      distinct &= comparison < 0;
    }
    return new Order(null, distinct);
  }

  private Order sort() {
    sortOrDefer(0, order.length, longSharedPrefix());
    while (!ties.isEmpty()) {
      Tie tie = ties.pop();
      sortByNextBits(tie.from(), tie.to(), tie.sharedBytes());
    }
    return new Order(order, distinct);
  }

  private void sortOrDefer(int from, int to, int sharedBytes) {
    if (to - from > INSERTION_SORT_ROWS) {
      ties.push(new Tie(from, to, sharedBytes));
      return;
    }
    for (int i = from + 1; i < to; i++) {
      int row = order[i];
      int at = i;
      for (; at > from; at--) {
        int comparison = keys.compare(order[at - 1], keys, row);
        distinct &= comparison != 0;
        if (comparison <= 0) {
          break;
        }
        order[at] = order[at - 1];
      }
      order[at] = row;
    }
  }

  private void sortByNextBits(int from, int to, int sharedBytes) {
    int longest = 0;
    for (int i = from; i < to; i++) {
      packed[i] = 0;
      longest = Math.max(longest, keys.length(order[i]));
    }
    int room = Long.SIZE - 1 - rowBits;
    int bits = 0;
    int settledBytes = sharedBytes;
    while (bits < room && settledBytes < longest) {
      long differing = loadWords(from, to, settledBytes);
      int equalBits = Long.numberOfLeadingZeros(differing);
      int wanted = Math.max(0, Long.SIZE - equalBits - Long.numberOfTrailingZeros(differing));
      int taken = Math.min(wanted, room - bits);
      for (int i = from; taken > 0 && i < to; i++) {
        packed[i] = (packed[i] << taken) | ((spare[i] << equalBits) >>> (Long.SIZE - taken));
      }
      bits += taken;
      settledBytes += taken == wanted ? Long.BYTES : (equalBits + taken) / Byte.SIZE;
      if (taken == 0 && bits > 0) {
        // The bits so far may leave no ties, and then a long shared suffix need not be read.
        break;
      }
    }
    // Keys that are equal once padded with zeros differ only in length.
    boolean byLength = bits == 0;
    for (int i = from; i < to; i++) {
      packed[i] = ((byLength ? keys.length(order[i]) : packed[i]) << rowBits) | order[i];
    }
    sortPacked(from, to, byLength ? Integer.SIZE : bits);
    int start = from;
    for (int i = from; i < to; i++) {
      order[i] = (int) (packed[i] & ((1L << rowBits) - 1));
      if (i + 1 == to || packed[i + 1] >>> rowBits != packed[start] >>> rowBits) {
        if (byLength) {
          distinct &= start == i;
        } else {
          sortOrDefer(start, i + 1, settledBytes);
        }
        start = i + 1;
      }
    }
  }

  /** Puts a word of each key in {@link #spare}, and returns the bits in which any two differ. */
  private long loadWords(int from, int to, int offset) {
    long differing = 0;
    for (int i = from; i < to; i++) {
      spare[i] = keys.wordAt(order[i], offset);
      differing |= spare[i] ^ spare[from];
    }
    return differing;
  }

  private void sortPacked(int from, int to, int bits) {
    if (to - from < RADIX_SORT_ROWS) {
      Arrays.sort(packed, from, to);
      return;
    }
    long[] in = packed;
    long[] out = spare;
    int mask = (1 << DIGIT_BITS) - 1;
    for (int shift = rowBits; shift < rowBits + bits; shift += DIGIT_BITS) {
      int[] next = new int[mask + 2];
      for (int i = from; i < to; i++) {
        next[((int) (in[i] >>> shift) & mask) + 1]++;
      }
      next[0] = from;
      for (int digit = 1; digit <= mask; digit++) {
        next[digit] += next[digit - 1];
      }
      for (int i = from; i < to; i++) {
        out[next[(int) (in[i] >>> shift) & mask]++] = in[i];
      }
      long[] sorted = out;
      out = in;
      in = sorted;
    }
    System.arraycopy(in, from, packed, from, to - from);
  }

  /** How many bytes all keys start with. A word at a time, each would be a pass over all keys. */
  private int longSharedPrefix() {
    byte[] data = keys.data();
    int first = keys.start(0);
    int shared = keys.length(0);
    for (int row = 1; row < order.length && shared > 2 * Long.BYTES; row++) {
      int start = keys.start(row);
      int end = start + Math.min(shared, keys.length(row));
      int mismatch = Arrays.mismatch(data, first, first + shared, data, start, end);
      shared = mismatch < 0 ? shared : mismatch;
    }
    return shared > 2 * Long.BYTES ? shared : 0;
  }
}
