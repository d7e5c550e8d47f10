package dev.nyala.backup.load;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Rows that a task reads. */
@FunctionalInterface
public interface Rows extends Serializable {
  /** Turns a batch into another, which may be empty. */
  @FunctionalInterface
  interface Step extends Serializable {
    Batch apply(Batch batch);
  }

  BatchReader open();

  default Rows map(Step step) {
    return () -> new Mapped(open(), step);
  }

  /** A reader whose batches have gone through a step. */
  record Mapped(BatchReader source, Step step) implements BatchReader {
    @Override
    public @Nullable Batch next() {
      for (Batch batch = source.next(); batch != null; batch = source.next()) {
        Batch mapped = step.apply(batch);
        if (mapped.size() > 0) {
          return mapped;
        }
      }
      return null;
    }

    @Override
    public void close() {
      source.close();
    }
  }
}
