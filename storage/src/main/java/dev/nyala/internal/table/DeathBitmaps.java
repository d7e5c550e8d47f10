package dev.nyala.internal.table;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.nyala.error.DamagedFileException;
import dev.nyala.internal.io.Crc32c;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.Input;
import dev.nyala.schema.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.roaringbitmap.RoaringBitmap;

/** Reads and serialises the bitmaps that {@link Deaths} refers to. */
final class DeathBitmaps {
  /** File names are unique across tables, so a reference alone identifies a bitmap. */
  private static final Cache<Deaths, RoaringBitmap> CACHE =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / 64)
          .<Deaths, RoaringBitmap>weigher(
              (deaths, bitmap) -> 256 + deaths.inline().length() + bitmap.getSizeInBytes())
          .build();

  private DeathBitmaps() {}

  static RoaringBitmap read(FileStore directory, Deaths deaths) {
    Deaths.Stored stored = deaths.stored();
    if (stored == null) {
      return inline(deaths);
    }
    RoaringBitmap bitmap = CACHE.getIfPresent(deaths);
    if (bitmap == null) {
      bitmap =
          deaths.inline().isEmpty()
              ? load(directory, stored)
              : RoaringBitmap.or(
                  inline(deaths), read(directory, new Deaths(0, Bytes.EMPTY, stored)));
      CACHE.put(deaths, bitmap);
    }
    return bitmap;
  }

  static RoaringBitmap inline(Deaths deaths) {
    return deaths.inline().isEmpty() ? new RoaringBitmap() : deserialize(deaths.inline().toArray());
  }

  static byte[] serialize(RoaringBitmap bitmap) {
    bitmap.runOptimize();
    ByteBuffer buffer = ByteBuffer.allocate(bitmap.serializedSizeInBytes());
    bitmap.serialize(buffer);
    return buffer.array();
  }

  static int checksum(byte[] bytes) {
    return Crc32c.of(bytes, 0, bytes.length);
  }

  private static RoaringBitmap load(FileStore directory, Deaths.Stored stored) {
    byte[] bytes = new byte[stored.length()];
    try (Input input = directory.open(stored.file(), stored.offset() + stored.length())) {
      input.readFully(stored.offset(), bytes, 0, bytes.length);
    }
    if (checksum(bytes) != stored.crc32c()) {
      throw new DamagedFileException(
          directory.describe(stored.file()), "does not match its checksum", null);
    }
    return deserialize(bytes);
  }

  private static RoaringBitmap deserialize(byte[] bytes) {
    RoaringBitmap bitmap = new RoaringBitmap();
    try {
      bitmap.deserialize(ByteBuffer.wrap(bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bitmap;
  }
}
