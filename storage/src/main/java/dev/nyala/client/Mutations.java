package dev.nyala.client;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.table.HiddenColumns;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.internal.write.Staged;
import dev.nyala.internal.write.Stager;
import dev.nyala.internal.write.Write;
import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns mutations into the batches of one write, in the plainest format that holds them all. */
final class Mutations {
  private static final int BATCH_ROWS = 4096;
  private static final int BATCH_BYTES = 4 << 20;

  private final StoredTable table;
  private final Snapshot begin;
  private final Iterable<Mutation> mutations;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Integer> placeOfName = new HashMap<>();
  private final Set<Operation> operations = EnumSet.noneOf(Operation.class);
  private final boolean hasAbsent;
  private int count;

  Mutations(StoredTable table, Iterable<Mutation> mutations) {
    this.table = table;
    this.begin = table.latest();
    this.mutations = mutations;
    int fewest = Integer.MAX_VALUE;
    for (Mutation mutation : mutations) {
      operations.add(mutation.operation());
      mutation.values().keySet().forEach(this::place);
      fewest = Math.min(fewest, mutation.values().size());
      count++;
    }
    this.hasAbsent = fewest < columns.size();
  }

  static Object coerce(StoredTable table, Column column, Object value) {
    try {
      return Values.coerce(column.type(), value);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          "In column '%s' of table '%s', %s".formatted(column.name(), table.name(), e.getMessage()),
          e);
    }
  }

  Snapshot begin() {
    return begin;
  }

  Write.Builder describe(Write.Builder write) {
    if (count == 0) {
      return write;
    }
    write.columns(columns.stream().map(Column::name).toList());
    if (hasAbsent) {
      write.absentPerRow();
    }
    return operations.size() == 1
        ? write.operation(operations.iterator().next())
        : write.operationPerRow();
  }

  Staged stage(Write write) {
    List<Column> vectors = new ArrayList<>(columns);
    if (operations.size() > 1) {
      vectors.add(HiddenColumns.OPERATION);
    }
    if (hasAbsent) {
      vectors.add(HiddenColumns.ABSENT);
    }
    Batch batch = Batch.of(vectors, Math.min(count, BATCH_ROWS));
    try (Stager stager = write.plan().openHere(0)) {
      int staged = 0;
      for (Mutation mutation : mutations) {
        append(mutation, batch);
        if (++staged == count || batch.size() == BATCH_ROWS || batch.byteSize() > BATCH_BYTES) {
          stager.add(batch);
          batch.clear();
        }
      }
      if (staged != count) {
        throw new InvalidInputException(
            "The mutations for table '%s' differed when they were read again. Put them in a list."
                .formatted(table.name()));
      }
      return stager.finish();
    }
  }

  private int place(String name) {
    Integer place = placeOfName.get(name);
    if (place == null) {
      Column column = table.explained(() -> begin.schema().column(name));
      if (!columns.contains(column)) {
        columns.add(column);
      }
      place = columns.indexOf(column);
      placeOfName.put(name, place);
    }
    return place;
  }

  private void append(Mutation mutation, Batch batch) {
    int row = batch.size();
    mutation
        .values()
        .forEach(
            (name, value) -> {
              int place = place(name);
              Column column = columns.get(place);
              if (batch.vector(place).size() > row) {
                throw new InvalidInputException(
                    "A row for table '%s' has column '%s' twice. Keep one of them."
                        .formatted(table.name(), column.name()));
              }
              Values.append(
                  batch.vector(place),
                  column.type(),
                  value == null ? null : coerce(table, column, value));
            });
    if (operations.size() > 1) {
      ((LongVector) batch.vector(columns.size())).add(mutation.operation().ordinal());
    }
    if (hasAbsent) {
      BitSet absent = new BitSet();
      for (int place = 0; place < columns.size(); place++) {
        if (batch.vector(place).size() == row) {
          absent.set(place);
          appendAbsent(batch.vector(place), columns.get(place), mutation.operation());
        }
      }
      ((BytesVector) batch.vector(batch.width() - 1)).add(absent.toByteArray());
    }
    batch.setSize(row + 1);
  }

  /** A new row may leave out a key column that has a default. */
  private static void appendAbsent(Vector vector, Column column, Operation operation) {
    Values.append(
        vector,
        column.type(),
        operation.isUpdate() || operation.isDelete() ? null : column.defaultValue());
  }
}
