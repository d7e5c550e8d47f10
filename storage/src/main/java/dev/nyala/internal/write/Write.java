package dev.nyala.internal.write;

import dev.nyala.error.CommitInDoubtException;
import dev.nyala.error.InvalidInputException;
import dev.nyala.filter.Filter;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.table.Edit;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import dev.nyala.schema.Schema;
import dev.nyala.schema.TableSpec;
import dev.nyala.schema.WriteResult;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One atomic write. Tasks stage rows under its {@link #plan}; {@link #commit} then matches their
 * keys with the table's and publishes the result. Start from {@link #to}.
 */
public final class Write {
  private final Intent intent;
  private final StagePlan plan;
  private final AtomicBoolean ended = new AtomicBoolean();

  Write(Intent intent, StagePlan plan) {
    this.intent = intent;
    this.plan = plan;
  }

  /** Starts a write to the table, which is at that snapshot now. */
  public static Builder to(StoredTable table, Snapshot begin) {
    return new Builder(table, begin);
  }

  /** What batches hold, before any operations and absent bits. */
  public List<Column> columns() {
    return plan.input.columns();
  }

  public StagePlan plan() {
    return plan;
  }

  /** Publishes the rows, then does the table's upkeep. If it fails, it removes what was staged. */
  public WriteResult commit(List<Staged> staged, TaskRunner runner) {
    Part part = handOver(staged);
    Publication.Published published;
    try {
      published = new Publication(intent, List.of(part), runner).publish();
    } catch (CommitInDoubtException e) {
      throw e;
    } catch (RuntimeException e) {
      intent.table().files().discard(part.files);
      throw e instanceof Publication.Refused refused ? refused.failure : e;
    }
    published.upkeep().run();
    return published.results().get(0);
  }

  /** Removes what was staged. Once a commit has been tried, the files are its to keep or remove. */
  public void abort(List<Staged> staged) {
    if (!ended.getAndSet(true)) {
      staged.forEach(each -> intent.table().files().discard(each.files));
    }
  }

  /** Fails as a commit would if staging refused any of the rows. */
  public void checkAccepted(List<Staged> staged) {
    Tally tally = new Part(plan, staged).tally;
    if (tally.refused() > 0) {
      throw tally.failure(plan.table);
    }
  }

  Intent intent() {
    return intent;
  }

  Part handOver(List<Staged> staged) {
    if (ended.getAndSet(true)) {
      throw new IllegalStateException("The write to " + plan.table + " has ended");
    }
    return new Part(plan, staged);
  }

  /** By default a write inserts every column. */
  public static final class Builder {
    private final StoredTable table;
    private final Snapshot begin;
    private @Nullable List<String> names;
    private @Nullable Operation operation = Operation.INSERT;
    private boolean ignoreNull;
    private boolean absentPerRow;
    private boolean takesIds;
    private @Nullable FileStore badRows;
    private List<Alteration> alterations = List.of();
    private @Nullable TableSpec replacement;
    private Filter erased = Filter.NONE;
    private boolean emptiesTouchedRanges;
    private @Nullable Snapshot scanned;
    private Intent.@Nullable Epoch epoch;
    private @Nullable String label;
    private Consumer<Edit> during = edit -> {};

    private Builder(StoredTable table, Snapshot begin) {
      this.table = table;
      this.begin = begin;
    }

    /** The columns that batches carry, in order. */
    public Builder columns(List<String> names) {
      this.names = List.copyOf(names);
      return this;
    }

    public Builder operation(Operation operation) {
      this.operation = operation;
      return this;
    }

    /** Batches have a vector of {@link Operation} ordinals after their columns. */
    public Builder operationPerRow() {
      this.operation = null;
      return this;
    }

    /**
     * Batches end with a vector of bits, lowest first: bit i is set if the row leaves out column i.
     */
    public Builder absentPerRow() {
      this.absentPerRow = true;
      return this;
    }

    /** Lets inserts bring their own auto-incrementing ids, as copies of rows do. */
    public Builder keepIds() {
      this.takesIds = true;
      return this;
    }

    public Builder ignoreNull(boolean ignoreNull) {
      this.ignoreNull = ignoreNull;
      return this;
    }

    /** Saves refused rows in the directory, and writes the rest. */
    public Builder badRows(FileStore directory) {
      this.badRows = directory;
      return this;
    }

    /** Alters the table in the same commit, before the rows apply. */
    public Builder alter(List<Alteration> alterations) {
      this.alterations = List.copyOf(alterations);
      return this;
    }

    /** Gives the table a new definition, and no rows but these. */
    public Builder replace(TableSpec spec) {
      this.replacement = spec;
      return this;
    }

    /** First deletes the rows that pass the filter. */
    public Builder overwrite(Filter filter) {
      this.erased = filter;
      return this;
    }

    /** First empties each range that gets a row. */
    public Builder overwriteTouchedRanges() {
      this.emptiesTouchedRanges = true;
      return this;
    }

    /**
     * Makes it an UPDATE, DELETE or MERGE that read this snapshot. It fails if a key that it writes
     * has changed since; its deletes apply first, and it may write each key once.
     */
    public Builder readAt(Snapshot scanned) {
      this.scanned = scanned;
      return keepIds();
    }

    /** Commits nothing if the application has committed this epoch or a later one. */
    public Builder epoch(String application, long number) {
      this.epoch = new Intent.Epoch(application, number);
      return this;
    }

    /** What the table's history calls it. */
    public Builder label(String label) {
      this.label = label;
      return this;
    }

    /** Shows each attempt's edit to a step that may add to it, or throw, before the rows apply. */
    public Builder during(Consumer<Edit> step) {
      this.during = step;
      return this;
    }

    public Write begin() {
      Intent intent =
          new Intent(
              table,
              begin,
              label != null ? label : defaultLabel(),
              alterations,
              replacement,
              erased,
              emptiesTouchedRanges,
              scanned,
              epoch,
              badRows,
              during);
      TableShape shape = intent.shapeOn(begin);
      Schema schema = shape.schema();
      List<Column> input = table.explained(() -> inputColumns(schema));
      boolean onlyKeys = operation != null && operation.isDelete() && badRows == null;
      List<Column> given =
          Columns.union(
              schema.keyColumns(),
              onlyKeys ? List.of() : schema.columns().stream().filter(input::contains).toList());
      RowFormat format =
          new RowFormat(
              given,
              schema.keyIds().size(),
              operation,
              !onlyKeys && (ignoreNull || absentPerRow),
              ignoreNull);
      TabletWriter.Destination destination =
          new TabletWriter.Destination(
              table.files(), begin.version(), shape.definition().replicas());
      return new Write(
          intent,
          new StagePlan(
              table.name(),
              destination,
              shape,
              format,
              new StagePlan.Input(input, absentPerRow, takesIds),
              table.clock().instant(),
              badRows != null));
    }

    private String defaultLabel() {
      if (replacement != null) {
        return "replace";
      }
      return emptiesTouchedRanges || !erased.equals(Filter.NONE)
          ? "overwrite"
          : operation == null ? "write" : operation.label();
    }

    private List<Column> inputColumns(Schema schema) {
      List<Column> input =
          names == null ? schema.columns() : names.stream().map(schema::column).toList();
      Set<Integer> ids = new HashSet<>();
      for (Column column : input) {
        if (!ids.add(column.id())) {
          throw new InvalidInputException(
              "The write has column '%s' twice. Keep one of them.".formatted(column.name()));
        }
      }
      for (Column key : schema.keyColumns()) {
        boolean isGenerated =
            schema.autoIncrementing() && key.name().equals(Schema.AUTO_INCREMENTING_ID);
        boolean addsRows = operation != null && !operation.isUpdate() && !operation.isDelete();
        if (!ids.contains(key.id()) && !isGenerated && !(addsRows && key.defaultValue() != null)) {
          throw new InvalidInputException(
              "The write lacks the key column '%s'. Add it.".formatted(key.name()));
        }
      }
      return input;
    }
  }
}
