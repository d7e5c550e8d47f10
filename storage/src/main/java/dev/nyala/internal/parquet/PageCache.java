package dev.nyala.internal.parquet;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.github.benmanes.caffeine.cache.Ticker;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Pages within a budget. Those in use keep their place against a scan that does not fit, and idle
 * ones give way however popular they once were. Thread-safe.
 */
final class PageCache {
  /** A page in some state of decoding. */
  interface Sized {
    long memoryBytes();
  }

  private static final Duration YIELDS_AFTER = Duration.ofSeconds(10);
  private static final Duration EXPIRES_AFTER = Duration.ofMinutes(30);

  private final long maxBytes;
  private final Cache<Record, Sized> pages;

  PageCache(long maxBytes, Ticker ticker) {
    this.maxBytes = maxBytes;
    // Soft, because Spark does not know of this memory and may need it.
    this.pages =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .ticker(ticker)
            .softValues()
            .expireAfterAccess(EXPIRES_AFTER)
            .maximumWeight(maxBytes)
            .<Record, Sized>weigher((key, page) -> Caches.weight(page.memoryBytes()))
            .build();
  }

  @Nullable Sized get(Record key) {
    return pages.getIfPresent(key);
  }

  /** The page is made only if there is a budget. */
  void put(Record key, Supplier<Sized> made) {
    if (maxBytes > 0) {
      Sized page = made.get();
      dropIdlePages(Caches.weight(page.memoryBytes()));
      pages.put(key, page);
    }
  }

  /** Caffeine goes by how often a page was used, and would keep those of a dropped table. */
  private void dropIdlePages(int roomBytes) {
    Policy.Eviction<Record, Sized> sizes = pages.policy().eviction().orElseThrow();
    Policy.FixedExpiration<Record, Sized> ages = pages.policy().expireAfterAccess().orElseThrow();
    while (sizes.weightedSize().orElseThrow() + roomBytes > maxBytes) {
      Record oldest = ages.oldest(1).keySet().stream().findAny().orElse(null);
      if (oldest == null || ages.ageOf(oldest).orElse(Duration.ZERO).compareTo(YIELDS_AFTER) < 0) {
        return;
      }
      pages.invalidate(oldest);
    }
  }
}
