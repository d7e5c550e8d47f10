package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Runs parquet-format's serialisers on memory, where only a bug can make them fail. */
final class Thrift {
  interface Writer<T> {
    void write(T structure, OutputStream out) throws IOException;
  }

  interface Reader<T> {
    T read(InputStream in) throws IOException;
  }

  private Thrift() {}

  /** Appends a structure, and returns its length. */
  static <T> int write(Writer<T> writer, T structure, ByteSink out) {
    int start = out.size();
    try {
      writer.write(structure, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.size() - start;
  }

  /** Parses a structure from bytes whose checksum has been verified. */
  static <T> T read(Reader<T> reader, byte[] data, int start, int length) {
    try {
      return reader.read(new Unsynchronized(data, start, length));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Thrift reads a byte at a time, and a lock for each would cost more than the parsing. */
  @SuppressWarnings("UnsynchronizedOverridesSynchronized")
  private static final class Unsynchronized extends ByteArrayInputStream {
    Unsynchronized(byte[] data, int start, int length) {
      super(data, start, length);
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      int taken = Math.min(length, count - pos);
      if (taken == 1) {
        into[offset] = buf[pos];
      } else {
        System.arraycopy(buf, pos, into, offset, taken);
      }
      pos += taken;
      return taken == 0 && length > 0 ? -1 : taken;
    }
  }
}
