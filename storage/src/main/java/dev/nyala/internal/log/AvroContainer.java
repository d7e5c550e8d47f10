package dev.nyala.internal.log;

import dev.nyala.error.DamagedFileException;
import dev.nyala.error.NyalaException;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/**
 * A standard Avro container file of one record, with a format version and a checksum in its header.
 * Avro's own classes would print or parse the schema for every file, which costs more than all the
 * rest of a commit.
 *
 * @param schema the record's schema as JSON
 * @param marker the 16 bytes with which the header and the file end
 */
record AvroContainer(String schema, byte[] marker, byte[] datum) {
  private static final int FORMAT = 1;
  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final String SCHEMA_KEY = "avro.schema";
  private static final String FORMAT_KEY = "nyala.format";
  private static final String CHECKSUM_KEY = "nyala.crc32c";

  byte[] toBytes() throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream(schema.length() + datum.length + 128);
    BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(file, null);
    out.writeFixed(MAGIC);
    out.writeLong(3);
    for (String text :
        List.of(FORMAT_KEY, "" + FORMAT, CHECKSUM_KEY, checksum(), SCHEMA_KEY, schema)) {
      out.writeString(text);
    }
    out.writeLong(0);
    out.writeFixed(marker);
    out.writeLong(1);
    out.writeBytes(datum);
    out.writeFixed(marker);
    return file.toByteArray();
  }

  /** Checks every byte of the file, whose name is for messages. */
  static AvroContainer parse(byte[] bytes, String file) {
    try {
      BinaryDecoder in = DecoderFactory.get().binaryDecoder(bytes, null);
      require(Arrays.equals(fixed(in, MAGIC.length), MAGIC), file, "is not a log file");
      Map<String, String> header = new HashMap<>();
      for (long left = in.readLong(); left > 0; left--) {
        header.put(text(in), text(in));
      }
      checkFormat(header.getOrDefault(FORMAT_KEY, ""), file);
      require(in.readLong() == 0, file, "has a damaged header");
      byte[] marker = fixed(in, Lineage.ID_BYTES);
      require(in.readLong() == 1, file, "does not hold one record");
      AvroContainer container =
          new AvroContainer(header.getOrDefault(SCHEMA_KEY, ""), marker, sized(in));
      require(
          Arrays.equals(fixed(in, marker.length), marker) && in.isEnd(), file, "has a damaged end");
      require(
          container.checksum().equals(header.get(CHECKSUM_KEY)),
          file,
          "does not match its checksum");
      return container;
    } catch (IOException e) {
      throw new DamagedFileException(file, "is truncated or damaged", e);
    }
  }

  private static void checkFormat(String format, String file) {
    require(format.matches("[1-9]\\d{0,8}"), file, "states no format version");
    if (Integer.parseInt(format) > FORMAT) {
      throw new NyalaException(
          "File %s has format version %s, but this release of Nyala reads up to version %d. Upgrade Nyala."
              .formatted(file, format, FORMAT));
    }
  }

  private static void require(boolean holds, String file, String problem) {
    if (!holds) {
      throw new DamagedFileException(file, problem, null);
    }
  }

  private static String text(BinaryDecoder in) throws IOException {
    return new String(sized(in), StandardCharsets.UTF_8);
  }

  /** A damaged length must not become a huge allocation. */
  private static byte[] sized(BinaryDecoder in) throws IOException {
    long length = in.readLong();
    if (length < 0 || length > in.inputStream().available()) {
      throw new EOFException();
    }
    return fixed(in, (int) length);
  }

  private static byte[] fixed(BinaryDecoder in, int length) throws IOException {
    byte[] bytes = new byte[length];
    in.readFixed(bytes);
    return bytes;
  }

  private String checksum() {
    CRC32C crc = new CRC32C();
    crc.update(schema.getBytes(StandardCharsets.UTF_8));
    crc.update(datum);
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }
}
