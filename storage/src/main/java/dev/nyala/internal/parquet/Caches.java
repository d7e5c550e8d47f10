package dev.nyala.internal.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.nyala.internal.io.Allowance;
import dev.nyala.internal.parquet.encoding.Physical;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a JVM remembers of files, which never change, each kind within a share of the heap. */
final class Caches {
  /** A page in some state of decoding. */
  interface Sized {
    long memoryBytes();
  }

  private record FileKey(String location, long offset, long length) {}

  /** A page as one type reads it. The file is a token that stands for one {@link FileIndex}. */
  private record PageKey(Object file, long offset, @Nullable Physical readAs) {}

  private record OpenedKey(Object file, long offset) {}

  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final int ENTRY_BYTES = 256;

  private static final Cache<FileKey, FileIndex> INDEXES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Math.min(HEAP / 32, 256 << 20))
          .<FileKey, FileIndex>weigher((key, index) -> weight(index.memoryBytes()))
          .build();

  private static final Allowance PAGE_MEMORY =
      new Allowance("nyala.page.cache.mb", Math.min(HEAP / 8, 512 << 20));

  /** Else the once popular pages of compacted files could keep newer ones out. */
  private static final Duration PAGE_IDLE_TIME = Duration.ofMinutes(30);

  /** Made on first use, so that a bad allowance is an ordinary error each time. */
  private static volatile @Nullable Cache<Record, Sized> pages;

  private Caches() {}

  static FileIndex index(FileSlice slice, Supplier<FileIndex> reader) {
    return get(
        INDEXES,
        new FileKey(slice.store().describe(slice.path()), slice.offset(), slice.length()),
        reader);
  }

  static Page page(FileIndex file, long offset, @Nullable Physical readAs, Supplier<Page> reader) {
    return (Page) get(pages(), new PageKey(file.token(), offset, readAs), reader);
  }

  static @Nullable OpenedPage opened(FileIndex file, long offset) {
    return (OpenedPage) pages().getIfPresent(new OpenedKey(file.token(), offset));
  }

  static void keep(FileIndex file, long offset, OpenedPage page) {
    if (pages().policy().eviction().orElseThrow().getMaximum() > 0) {
      pages().put(new OpenedKey(file.token(), offset), page.detached());
    }
  }

  private static Cache<Record, Sized> pages() {
    Cache<Record, Sized> cache = pages;
    if (cache == null) {
      // Soft, because Spark does not know of this memory and may need it. If threads race to here,
      // one cache is dropped while it is still empty.
      cache =
          Caffeine.newBuilder()
              .executor(Runnable::run)
              .softValues()
              .expireAfterAccess(PAGE_IDLE_TIME)
              .maximumWeight(PAGE_MEMORY.bytes())
              .<Record, Sized>weigher((key, page) -> weight(page.memoryBytes()))
              .build();
      pages = cache;
    }
    return cache;
  }

  /**
   * Reads outside the cache's locks: reading is slow, and a page's reader asks for its dictionary.
   */
  private static <K, V> V get(Cache<K, V> cache, K key, Supplier<? extends V> reader) {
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
