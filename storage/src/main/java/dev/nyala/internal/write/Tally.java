package dev.nyala.internal.write;

import dev.nyala.error.RefusedRowsException;
import dev.nyala.schema.TableName;
import dev.nyala.schema.WriteResult;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.function.Supplier;

/** Counts what happened to rows, and keeps a few examples of those refused. Not thread-safe. */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int MAX_EXAMPLES = 5;

  long inserted;
  long updated;
  long deleted;
  long skipped;
  private final EnumMap<Refusal, Long> refused = new EnumMap<>(Refusal.class);
  private final EnumMap<Refusal, List<String>> examples = new EnumMap<>(Refusal.class);

  void refuse(Refusal reason, Supplier<String> example) {
    refused.merge(reason, 1L, Long::sum);
    addExample(reason, example);
  }

  void add(Tally other) {
    inserted += other.inserted;
    updated += other.updated;
    deleted += other.deleted;
    skipped += other.skipped;
    other.refused.forEach((reason, count) -> refused.merge(reason, count, Long::sum));
    other.examples.forEach(
        (reason, some) -> some.forEach(example -> addExample(reason, () -> example)));
  }

  private void addExample(Refusal reason, Supplier<String> example) {
    List<String> some = examples.computeIfAbsent(reason, first -> new ArrayList<>());
    if (some.size() < MAX_EXAMPLES) {
      some.add(example.get());
    }
  }

  long refused() {
    return refused.values().stream().mapToLong(Long::longValue).sum();
  }

  WriteResult result(long version) {
    return new WriteResult(version, inserted, updated, deleted, skipped, refused());
  }

  RefusedRowsException failure(TableName table) {
    StringBuilder message =
        new StringBuilder("Nothing was written to table '%s'.".formatted(table));
    refused.forEach(
        (reason, count) -> {
          List<String> some = examples.getOrDefault(reason, List.of());
          message.append(
              " %d %s %s: %s%s. %s"
                  .formatted(
                      count,
                      count == 1 ? "row has" : "rows have",
                      reason.problem,
                      String.join(", ", some),
                      count > some.size() ? ", ..." : "",
                      reason.remedy));
        });
    return new RefusedRowsException(message.toString(), refused());
  }
}
