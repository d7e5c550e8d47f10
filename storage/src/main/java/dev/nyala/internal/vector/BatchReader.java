package dev.nyala.internal.vector;

import org.jspecify.annotations.Nullable;

/** A stream of batches. Not thread-safe. */
public interface BatchReader extends AutoCloseable {
  /** The next batch, never empty and valid until the next call; null at the end. */
  @Nullable Batch next();

  @Override
  void close();
}
