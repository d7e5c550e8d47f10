package dev.nyala.internal.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import dev.nyala.internal.io.Allowance;
import dev.nyala.internal.parquet.encoding.Physical;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a JVM remembers of files, which never change, each kind within a share of the heap. */
final class Caches {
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

  /** Made on first use, so that a bad allowance is an ordinary error each time. */
  private static volatile @Nullable PageCache pages;

  private Caches() {}

  /** Reads outside the cache's locks, because reading is slow. */
  static FileIndex index(FileSlice slice, Supplier<FileIndex> reader) {
    FileKey key = new FileKey(slice.store().describe(slice.path()), slice.offset(), slice.length());
    FileIndex index = INDEXES.getIfPresent(key);
    if (index == null) {
      index = reader.get();
      INDEXES.put(key, index);
    }
    return index;
  }

  static Page page(FileIndex file, long offset, @Nullable Physical readAs, Supplier<Page> reader) {
    PageKey key = new PageKey(file.token(), offset, readAs);
    if (pages().get(key) instanceof Page known) {
      return known;
    }
    Page page = reader.get();
    pages().put(key, () -> page);
    return page;
  }

  static @Nullable OpenedPage opened(FileIndex file, long offset) {
    return (OpenedPage) pages().get(new OpenedKey(file.token(), offset));
  }

  static void keep(FileIndex file, long offset, OpenedPage page) {
    pages().put(new OpenedKey(file.token(), offset), page::detached);
  }

  private static PageCache pages() {
    PageCache cache = pages;
    if (cache == null) {
      // If threads race to here, one cache is dropped while it is still empty.
      cache = new PageCache(PAGE_MEMORY.bytes(), Ticker.systemTicker());
      pages = cache;
    }
    return cache;
  }

  static int weight(long bytes) {
    return (int) Math.min(Integer.MAX_VALUE, bytes + ENTRY_BYTES);
  }
}
