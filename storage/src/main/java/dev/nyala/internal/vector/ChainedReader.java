package dev.nyala.internal.vector;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The batches of several readers, each of which is opened when its turn comes. */
public final class ChainedReader<T> implements BatchReader {
  private final Iterator<? extends T> sources;
  private final Function<T, BatchReader> open;
  private @Nullable BatchReader current;

  public ChainedReader(List<? extends T> sources, Function<T, BatchReader> open) {
    this.sources = sources.iterator();
    this.open = open;
  }

  @Override
  public @Nullable Batch next() {
    while (current != null || sources.hasNext()) {
      if (current == null) {
        current = open.apply(sources.next());
      }
      Batch batch = current.next();
      if (batch != null) {
        return batch;
      }
      close();
    }
    return null;
  }

  @Override
  public void close() {
    if (current != null) {
      current.close();
      current = null;
    }
  }
}
