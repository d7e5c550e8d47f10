package dev.nyala.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageCacheTest {
  private record Key(String table, int page) {}

  private static final int PAGES = 100;
  private static final PageCache.Sized PAGE = () -> 100_000;

  private long nanos;
  private PageCache cache = new PageCache(11_000_000, () -> nanos);

  @Test
  void idlePagesGiveWayHoweverPopularTheyWere() {
    scan("old", 20);
    nanos += Duration.ofMinutes(1).toNanos();
    scan("new", 1);

    assertThat(cached("new")).isEqualTo(PAGES);
  }

  @Test
  void pagesInUseKeepTheirPlace() {
    scan("old", 20);
    scan("new", 1);

    assertThat(cached("old")).isGreaterThan(PAGES * 3 / 4);
  }

  @Test
  void noBudgetKeepsNothing() {
    cache = new PageCache(0, () -> nanos);
    scan("any", 2);

    assertThat(cached("any")).isZero();
  }

  private void scan(String table, int times) {
    for (int page = 0; page < PAGES * times; page++) {
      Key key = new Key(table, page % PAGES);
      if (cache.get(key) == null) {
        cache.put(key, () -> PAGE);
      }
    }
  }

  private long cached(String table) {
    return IntStream.range(0, PAGES)
        .filter(page -> cache.get(new Key(table, page)) != null)
        .count();
  }
}
