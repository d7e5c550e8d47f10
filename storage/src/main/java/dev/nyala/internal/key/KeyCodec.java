package dev.nyala.internal.key;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encodes the values of some key columns as one byte string of the same order. Thread-safe. */
public final class KeyCodec {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private final List<Column> columns;
  private final KeyPart[] parts;
  private final int fixedBytes;

  public KeyCodec(List<Column> columns) {
    this.columns = columns;
    this.parts = new KeyPart[columns.size()];
    int fixed = 0;
    for (int i = 0; i < parts.length; i++) {
      parts[i] = KeyPart.of(columns.get(i).type());
      fixed += parts[i].width();
    }
    this.fixedBytes = fixed;
  }

  public KeyPart part(int column) {
    return parts[column];
  }

  /** Appends the key of each row of a batch that has exactly these columns. */
  public void encode(Batch batch, BytesVector into) {
    int rows = batch.size();
    BytesVector text = asKeys(batch);
    if (text != null) {
      into.appendRange(text, 0, rows);
      return;
    }
    int[] at = new int[rows];
    Arrays.fill(at, fixedBytes);
    boolean[] hasZeros = new boolean[parts.length];
    for (int column = 0; column < parts.length; column++) {
      if (parts[column].width() == 0) {
        hasZeros[column] =
            addTextLengths((BytesVector) batch.vector(column), isEscaped(column), at);
      }
    }
    for (int row = 0; row < rows; row++) {
      at[row] = into.addUnfilled(at[row]);
    }
    for (int column = 0; column < parts.length; column++) {
      if (batch.vector(column) instanceof LongVector numbers) {
        putNumbers(parts[column], numbers.values(), into.data(), at);
      } else {
        putBytes(column, (BytesVector) batch.vector(column), hasZeros[column], into.data(), at);
      }
    }
  }

  /** The keys of a batch's rows, in the scratch vector unless the batch has them already. */
  public BytesVector keysOf(Batch batch, BytesVector scratch) {
    BytesVector text = asKeys(batch);
    if (text != null) {
      return text;
    }
    scratch.clear();
    encode(batch, scratch);
    return scratch;
  }

  /** A sole column of text is its own encoding. */
  private @Nullable BytesVector asKeys(Batch batch) {
    return parts.length == 1
            && parts[0].width() == 0
            && batch.vector(0) instanceof BytesVector text
            && text.dictionary() == null
            && !text.hasNulls()
        ? text
        : null;
  }

  /** The key of values in the columns' own form. With fewer values, a prefix of such keys. */
  public Bytes encode(List<?> values) {
    Bytes key = Bytes.EMPTY;
    for (int column = 0; column < values.size(); column++) {
      key = extend(key, column, parts[column].encode(values.get(column)));
    }
    return key;
  }

  /** A key's prefix followed by the next column's value, as {@link KeyPart#encode} gives it. */
  public Bytes extend(Bytes prefix, int column, Bytes value) {
    byte[] key = Arrays.copyOf(prefix.toArray(), prefix.length() + 2 * value.length() + 2);
    int end = put(isEscaped(column), value.toArray(), 0, value.length(), key, prefix.length());
    return Bytes.of(key, 0, end);
  }

  public List<Object> decode(Bytes key) {
    List<Bytes> split = split(key);
    return IntStream.range(0, parts.length)
        .mapToObj(column -> parts[column].decode(split.get(column)))
        .toList();
  }

  /** Each column's value, as {@link KeyPart#encode} gives it. */
  public List<Bytes> split(Bytes key) {
    byte[] bytes = key.toArray();
    List<Bytes> values = new ArrayList<>();
    int at = 0;
    for (int column = 0; column < parts.length; column++) {
      if (isEscaped(column)) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (; bytes[at] != 0 || bytes[at + 1] != 0; at += bytes[at] == 0 ? 2 : 1) {
          text.write(bytes[at]);
        }
        at += 2;
        values.add(Bytes.of(text.toByteArray()));
      } else {
        int length = parts[column].width() == 0 ? bytes.length - at : parts[column].width();
        values.add(Bytes.of(bytes, at, length));
        at += length;
      }
    }
    return values;
  }

  /** A key for people, as in {@code (host='a', ts=5)}. */
  public String describe(Bytes key) {
    return describeValues(decode(key));
  }

  /** As {@link #describe}, from values that may be null. */
  public String describeValues(List<? extends @Nullable Object> values) {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < values.size(); i++) {
      String literal = Values.literal(columns.get(i).type(), values.get(i));
      text.add(
          columns.get(i).name()
              + "="
              + (literal.length() > 100 ? literal.substring(0, 100) + "..." : literal));
    }
    return text.toString();
  }

  private boolean isEscaped(int column) {
    return parts[column].width() == 0 && column < parts.length - 1;
  }

  /** Returns whether any byte may need escaping, which is rare. */
  private static boolean addTextLengths(BytesVector text, boolean escaped, int[] lengths) {
    byte[] data = text.data();
    boolean hasZeros = escaped && mayHoldZero(text, lengths.length);
    for (int row = 0; row < lengths.length; row++) {
      int length = text.length(row);
      lengths[row] += escaped ? length + 2 : length;
      for (int i = text.start(row), end = i + length; hasZeros && i < end; i++) {
        if (data[i] == 0) {
          lengths[row]++;
        }
      }
    }
    return hasZeros;
  }

  /** Looks at a word at a time, in the rows or else in a dictionary that is no longer than they. */
  private static boolean mayHoldZero(BytesVector text, int rows) {
    BytesVector values = Objects.requireNonNullElse(text.dictionary(), text);
    int end = values.offsets()[values == text ? rows : values.size()];
    if (end > text.byteSize()) {
      return true;
    }
    byte[] data = values.data();
    long zeros = 0;
    int at = 0;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      long word = (long) LONG.get(data, at);
      zeros |= (word - 0x0101010101010101L) & ~word & 0x8080808080808080L;
    }
    for (; at < end; at++) {
      zeros |= data[at] == 0 ? 1 : 0;
    }
    return zeros != 0;
  }

  private static void putNumbers(KeyPart part, long[] values, byte[] keys, int[] at) {
    int width = part.width();
    for (int row = 0; row < at.length; row++) {
      switch (width) {
        case 8 -> LONG.set(keys, at[row], values[row] ^ Long.MIN_VALUE);
        case 4 -> INT.set(keys, at[row], (int) values[row] ^ Integer.MIN_VALUE);
        default -> part.put(values[row], keys, at[row]);
      }
      at[row] += width;
    }
  }

  private void putBytes(int column, BytesVector values, boolean hasZeros, byte[] keys, int[] at) {
    int width = parts[column].width();
    boolean escaped = isEscaped(column);
    for (int row = 0; row < at.length; row++) {
      int start = at[row];
      at[row] = put(hasZeros, values.data(), values.start(row), values.length(row), keys, start);
      if (escaped && !hasZeros) {
        keys[at[row]++] = 0;
        keys[at[row]++] = 0;
      }
      if (width > 0) {
        keys[start] ^= (byte) 0x80;
        at[row] = start + width;
      }
    }
  }

  /** Returns where the value ends. */
  private static int put(
      boolean escaped, byte[] value, int start, int length, byte[] into, int at) {
    if (!escaped) {
      System.arraycopy(value, start, into, at, length);
      return at + length;
    }
    for (int i = start; i < start + length; i++) {
      into[at++] = value[i];
      if (value[i] == 0) {
        into[at++] = 1;
      }
    }
    into[at++] = 0;
    into[at++] = 0;
    return at;
  }
}
