package dev.nyala.backup.format;

import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.Input;
import dev.nyala.internal.io.Output;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.schema.Bytes;
import java.io.Serializable;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * One Parquet file of a backup: rows of one tablet, with distinct keys in key order.
 *
 * @param name its name within the backup's directory
 * @param crc32c the checksum of the whole file
 */
public record PartFile(
    String name, TabletId tablet, int rows, long bytes, int crc32c, Bytes minKey, Bytes maxKey)
    implements Serializable {
  public static final String NYALA_SUFFIX = ".nyala.parquet";

  private static final Pattern NAME = Pattern.compile("part-[\\w.-]*\\.parquet");

  public PartFile {
    if (!isDataFile(name)) {
      throw new IllegalArgumentException(
          "'%s' is not the name of a file within the backup".formatted(name));
    }
  }

  /** Whether a directory entry has the name of a data file, ours or Kudu's. */
  public static boolean isDataFile(String name) {
    return NAME.matcher(name).matches();
  }

  public FileSlice slice(FileStore directory) {
    return new FileSlice(directory, name, 0, bytes);
  }

  /** Reads the whole file, and fails unless it matches its checksum. */
  public void verify(FileStore directory) {
    read(directory, (block, length) -> {});
  }

  /** Writes the file to the output, and fails unless it matches its checksum. */
  public void copy(FileStore directory, Output output) {
    read(directory, (block, length) -> output.write(block, 0, length));
  }

  private void read(FileStore directory, ObjIntConsumer<byte[]> blocks) {
    CRC32C checksum = new CRC32C();
    byte[] block = new byte[(int) Math.min(bytes, 1 << 20)];
    try (Input input = directory.open(name, bytes)) {
      for (long position = 0; position < bytes; position += block.length) {
        int length = (int) Math.min(block.length, bytes - position);
        input.readFully(position, block, 0, length);
        checksum.update(block, 0, length);
        blocks.accept(block, length);
      }
    }
    if ((int) checksum.getValue() != crc32c) {
      throw new DamagedBackupException(directory.describe(name), "does not match its checksum");
    }
  }
}
