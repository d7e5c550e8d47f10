package dev.nyala.internal.parquet.encoding;

import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;

/** Encodes and decodes a page's non-null values without a dictionary. Not thread-safe. */
public final class ValueCodec {
  private final Deltas deltas = new Deltas();
  private long[] lengths = new long[0];
  private long[] prefixes = new long[0];

  /** The encoding that suits some values. Neighbours in a key column tend to share a prefix. */
  public static Encoding choose(Physical physical, int count, boolean isKey) {
    if (count < 8) {
      return Encoding.PLAIN;
    }
    if (physical == Physical.BYTES) {
      return isKey ? Encoding.DELTA_BYTE_ARRAY : Encoding.DELTA_LENGTH_BYTE_ARRAY;
    }
    return physical.isInteger() ? Encoding.DELTA_BINARY_PACKED : Encoding.PLAIN;
  }

  public void encode(
      Encoding encoding, Physical physical, Vector values, int from, int to, ByteSink out) {
    switch (encoding) {
      case PLAIN -> physical.writePlain(values, from, to, out);
      case DELTA_BINARY_PACKED ->
          deltas.encode(((LongVector) values).values(), from, to, physical == Physical.INT32, out);
      case DELTA_LENGTH_BYTE_ARRAY -> encodeLengthsFirst((BytesVector) values, from, to, out);
      case DELTA_BYTE_ARRAY -> encodeSuffixes((BytesVector) values, from, to, out);
      default -> throw unknown(encoding);
    }
  }

  /** Appends {@code count} values to a vector. */
  public void decode(Encoding encoding, Physical physical, ByteSource in, int count, Vector into) {
    switch (encoding) {
      case PLAIN -> physical.readPlain(in, count, into);
      case DELTA_BINARY_PACKED -> {
        int base = into.size();
        Deltas.decode(in, physical == Physical.INT32, ((LongVector) into).extend(count), base);
      }
      case DELTA_LENGTH_BYTE_ARRAY -> {
        reserve(count);
        Deltas.decode(in, false, lengths, 0);
        ((BytesVector) into).addAll(in.data, in.take(0), lengths, count);
      }
      case DELTA_BYTE_ARRAY -> decodeSuffixes(in, count, (BytesVector) into);
      default -> throw unknown(encoding);
    }
  }

  private void encodeLengthsFirst(BytesVector values, int from, int to, ByteSink out) {
    reserve(to - from);
    int[] offsets = values.offsets();
    for (int row = from; row < to; row++) {
      lengths[row - from] = (long) offsets[row + 1] - offsets[row];
    }
    deltas.encode(lengths, 0, to - from, true, out);
    out.write(values.data(), offsets[from], offsets[to] - offsets[from]);
  }

  private void encodeSuffixes(BytesVector values, int from, int to, ByteSink out) {
    int count = to - from;
    reserve(count);
    byte[] data = values.data();
    int[] offsets = values.offsets();
    prefixes[0] = 0;
    lengths[0] = values.length(from);
    for (int i = 1; i < count; i++) {
      int start = offsets[from + i];
      int end = offsets[from + i + 1];
      int mismatch = Arrays.mismatch(data, offsets[from + i - 1], start, data, start, end);
      prefixes[i] = mismatch < 0 ? end - start : mismatch;
      lengths[i] = end - start - prefixes[i];
    }
    deltas.encode(prefixes, 0, count, true, out);
    deltas.encode(lengths, 0, count, true, out);
    for (int i = 0; i < count; i++) {
      out.write(data, values.start(from + i) + (int) prefixes[i], (int) lengths[i]);
    }
  }

  private void decodeSuffixes(ByteSource in, int count, BytesVector into) {
    reserve(count);
    Deltas.decode(in, false, prefixes, 0);
    Deltas.decode(in, false, lengths, 0);
    int previous = 0;
    for (int i = 0; i < count; i++) {
      int prefix = (int) prefixes[i];
      int suffix = (int) lengths[i];
      int start = into.addUnfilled(prefix + suffix);
      byte[] data = into.data();
      System.arraycopy(data, previous, data, start, prefix);
      System.arraycopy(in.data, in.take(suffix), data, start + prefix, suffix);
      previous = start;
    }
  }

  private void reserve(int count) {
    if (lengths.length < count) {
      lengths = new long[count];
      prefixes = new long[count];
    }
  }

  private static IllegalArgumentException unknown(Encoding encoding) {
    return new IllegalArgumentException("Row sets hold no pages encoded as " + encoding);
  }
}
