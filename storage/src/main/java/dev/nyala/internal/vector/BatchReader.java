package dev.nyala.internal.vector;

import org.jspecify.annotations.Nullable;

/** A stream of batches. Not thread-safe. */
public interface BatchReader extends AutoCloseable {
  /** A file's batch takes no more rows once it is this large: a merge holds many at once. */
  int ENOUGH_BYTES = 256 << 10;

  /** The next batch, never empty and valid until the next call; null at the end. */
  @Nullable Batch next();

  @Override
  void close();
}
