package dev.nyala.internal.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.nyala.internal.parquet.encoding.Physical;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a JVM remembers of files, which never change, each kind within a share of the heap. */
final class Caches {
  private record FileKey(String location, long offset, long length) {}

  /** A page as one type reads it. The file is a token that stands for one {@link FileIndex}. */
  private record PageKey(Object file, long offset, @Nullable Physical readAs) {}

  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int ENTRY_BYTES = 256;

  private static final Cache<FileKey, FileIndex> INDEXES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Math.min(HEAP / 32, 256 << 20))
          .<FileKey, FileIndex>weigher((key, index) -> weight(index.memoryBytes()))
          .build();

  private static final Cache<PageKey, Page> PAGES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Math.min(HEAP / 8, 512 << 20))
          .<PageKey, Page>weigher((key, page) -> weight(page.memoryBytes()))
          .build();

  private Caches() {}

  static FileIndex index(FileSlice slice, Supplier<FileIndex> reader) {
    return get(
        INDEXES,
        new FileKey(slice.store().describe(slice.path()), slice.offset(), slice.length()),
        reader);
  }

  static Page page(FileIndex file, long offset, @Nullable Physical readAs, Supplier<Page> reader) {
    return get(PAGES, new PageKey(file.token(), offset, readAs), reader);
  }

  /**
   * Reads outside the cache's locks: reading is slow, and a page's reader asks for its dictionary.
   */
  private static <K, V> V get(Cache<K, V> cache, K key, Supplier<V> reader) {
    V value = cache.getIfPresent(key);
    if (value == null) {
      value = reader.get();
      cache.put(key, value);
    }
    return value;
  }

  private static int weight(long bytes) {
    return (int) Math.min(Integer.MAX_VALUE, bytes + ENTRY_BYTES);
  }
}
