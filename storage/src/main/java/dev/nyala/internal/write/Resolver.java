package dev.nyala.internal.write;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.FileRows;
import dev.nyala.internal.scan.LiveKeys;
import dev.nyala.internal.scan.SortedRows;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.TableFiles;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;

/** One attempt at a {@link Resolution}. It reads keys, and values only of rows that it rewrites. */
final class Resolver implements Fold.Listener, AutoCloseable {
  private static final int NOT_WANTED = -1;

  private final Resolution task;
  private final Schema schema;
  private final TableFiles files;
  private final List<Source> sources;
  private final List<RowSet> stored;
  private final TabletWriter writer;
  private final StagedKeys staged;
  private final LiveKeys live;
  private final Fold fold;
  private final RowAssembler assembler;
  private final @Nullable BadRows badRows;
  private final @Nullable ChangedKeys changedSinceScan;
  private final Map<Integer, Tally> tallies = new HashMap<>();
  private final Tally[] tallyOfSource;

  /** Per stored row set, the positions that die. */
  private final RoaringBitmap[] killed;

  /** Per source, the positions that stay where they are; null if it cannot be adopted. */
  private final @Nullable BitSet[] kept;

  /** The current key's refused entries, with what to do once their values have been read. */
  private final Map<Integer, ObjIntConsumer<Batch>> refusedEntries = new HashMap<>();

  private int key;
  private long lastId;

  Resolver(Resolution task) {
    this.task = task;
    this.schema = task.schema();
    this.files = task.destination().files();
    this.sources = task.sources();
    this.stored = task.base().rowSets();
    this.writer = new TabletWriter(task.destination(), task.slot());
    this.staged =
        new StagedKeys(
            files,
            schema,
            sources,
            sources.stream().map(source -> new Fields.Finder(schema, source)).toList());
    this.live = new LiveKeys(files, stored, schema.keyColumns());
    this.fold = new Fold(staged, this, task.sinceScan() != null);
    Stream<SortedRows> storedRows = stored.stream().map(rowSet -> FileRows.live(files, rowSet));
    this.assembler =
        new RowAssembler(
            schema,
            Stream.concat(sources.stream().map(source -> source.open(files)), storedRows).toList(),
            writer);
    List<Column> badRowColumns = task.badRowColumns();
    this.badRows =
        badRowColumns == null
            ? null
            : new BadRows(task.destination(), badRowColumns, schema.columns());
    ChangeScan sinceScan = task.sinceScan();
    this.changedSinceScan =
        sinceScan == null || sinceScan.isEmpty() ? null : new ChangedKeys(sinceScan);
    this.tallyOfSource =
        sources.stream()
            .map(source -> tallies.computeIfAbsent(source.part(), part -> new Tally()))
            .toArray(Tally[]::new);
    this.killed = stored.stream().map(rowSet -> new RoaringBitmap()).toArray(RoaringBitmap[]::new);
    this.kept = new BitSet[sources.size()];
    for (int source = 0; source < kept.length; source++) {
      kept[source] = sources.get(source).isAdoptable() ? new BitSet() : null;
    }
    this.lastId = task.highestGivenId();
  }

  Resolution.Outcome resolve() {
    erase();
    while (staged.next()) {
      live.find(staged.keys);
      for (key = 0; key < staged.keys.size(); key++) {
        if (changedSinceScan != null && changedSinceScan.contains(staged.keys, key)) {
          return new Resolution.Outcome(task.base(), Map.of(), describeKey(), List.of(), List.of());
        }
        resolveKey();
      }
    }
    List<RowSet> written = assembler.finish();
    List<RowSet> rowSets = new ArrayList<>();
    for (int i = 0; i < killed.length; i++) {
      rowSets.add(writer.kill(stored.get(i), killed[i]));
    }
    adopt(rowSets);
    rowSets.addAll(written);
    List<String> created = new ArrayList<>();
    List<FileSlice> refused = badRows == null ? List.of() : badRows.finish(created);
    created.addAll(writer.finish());
    return new Resolution.Outcome(
        task.base().withRowSets(rowSets).withLastAutoId(lastId), tallies, null, refused, created);
  }

  private void erase() {
    for (int i = 0; i < killed.length && !task.erased().equals(Condition.FALSE); i++) {
      RowSet rowSet = stored.get(i);
      try (FileRows rows = FileRows.of(files, rowSet, task.erased(), () -> files.dead(rowSet))) {
        SortedRows.Scan scan = rows.scan(List.of());
        for (Batch batch = scan.next(); batch != null; batch = scan.next()) {
          killed[i].addN(scan.positions(), 0, batch.size());
          tallies.computeIfAbsent(0, part -> new Tally()).deleted += batch.size();
        }
      }
    }
  }

  private void resolveKey() {
    int from = staged.start(key);
    int to = staged.start(key + 1);
    if (staged.needsId(from)) {
      // These rows only look alike: each is about to get an id of its own.
      for (int entry = from; entry < to; entry++) {
        fold.run(entry, entry + 1, false);
        place(entry, entry + 1, fold.changed() ? ++lastId : 0);
      }
      return;
    }
    int rowSet = live.rowSet(key);
    boolean isStored = rowSet != LiveKeys.NOWHERE && !killed[rowSet].contains(live.position(key));
    fold.run(from, to, isStored);
    if (isStored && fold.changed()) {
      killed[rowSet].add(live.position(key));
    }
    place(from, to, 0);
  }

  /** Leaves the folded row where it was staged if it is complete there, else has it assembled. */
  private void place(int from, int to, long generatedId) {
    if (fold.layers() == 1 && refusedEntries.isEmpty() && !comparesImmutables()) {
      Fields fields = fold.fields(0);
      BitSet positions = kept[staged.source(fold.entry(0))];
      if (positions != null
          && (fields.isWhole() || (!fold.isOverStored() && fields.readsAsNew()))) {
        positions.set(staged.position(fold.entry(0)));
        return;
      }
    }
    int storedRow = NOT_WANTED;
    if (fold.layers() > 0 && (!fold.fields(0).isWhole() || comparesImmutables())) {
      if (fold.isOverStored()) {
        storedRow = assembler.want(sources.size() + live.rowSet(key), live.position(key));
        assembler.addWhole(sources.size() + live.rowSet(key), storedRow);
      } else {
        assembler.addDefaults();
      }
    }
    for (int entry = from, layer = 0; entry < to; entry++) {
      if (layer < fold.layers() && fold.entry(layer) == entry) {
        addLayer(layer++, storedRow);
      } else if (!refusedEntries.isEmpty()) {
        keepIfRefused(entry);
      }
    }
    if (fold.layers() > 0) {
      assembler.endRow(generatedId);
    }
    assembler.flushIfFull(staged.keys, key);
  }

  private void addLayer(int layer, int storedRow) {
    int entry = fold.entry(layer);
    int source = staged.source(entry);
    int row = assembler.want(source, staged.position(entry));
    assembler.addLayer(source, row, fold.fields(layer).set());
    if (comparesImmutables()) {
      int storedSource = sources.size() + live.rowSet(key);
      BitSet set = fold.fields(layer).set();
      Bytes encoded = staged.keys.get(key);
      assembler.whenFetched(
          batches ->
              changedImmutable(set, batches.get(storedSource), storedRow, batches.get(source), row)
                  .ifPresent(
                      column ->
                          tallyOfSource[source].refuse(
                              Refusal.IMMUTABLE, () -> describe(encoded) + detail(column))));
    }
  }

  /** A statement's updates carry every column, so only a different value breaks immutability. */
  private boolean comparesImmutables() {
    return task.sinceScan() != null && fold.isOverStored() && fold.fields(0).immutable() != null;
  }

  private Optional<Column> changedImmutable(
      BitSet set, Batch before, int rowBefore, Batch after, int rowAfter) {
    return set.stream()
        .filter(place -> schema.columns().get(place).immutable())
        .filter(
            place -> {
              ColumnType type = schema.columns().get(place).type();
              return !Objects.equals(
                  Values.get(before.vector(place), type, rowBefore),
                  Values.get(after.vector(place), type, rowAfter));
            })
        .mapToObj(schema.columns()::get)
        .findFirst();
  }

  private void keepIfRefused(int entry) {
    ObjIntConsumer<Batch> keep = refusedEntries.remove(entry);
    if (keep != null) {
      int source = staged.source(entry);
      int row = assembler.want(source, staged.position(entry));
      assembler.whenFetched(batches -> keep.accept(batches.get(source), row));
    }
  }

  private void adopt(List<RowSet> rowSets) {
    for (int source = 0; source < kept.length; source++) {
      BitSet positions = kept[source];
      if (positions != null) {
        RowSet rowSet = ((Run.OwnFile) sources.get(source).run().place()).rowSet();
        positions.flip(0, rowSet.rows());
        rowSets.add(writer.kill(rowSet, BitSetUtil.bitmapOf(positions)));
      }
    }
  }

  @Override
  public Tally tally(int entry) {
    return tallyOfSource[staged.source(entry)];
  }

  @Override
  public boolean ignoresNull(int entry) {
    return sources.get(staged.source(entry)).format().ignoresNull();
  }

  @Override
  public void refuse(int entry, Refusal reason, @Nullable Column column) {
    tally(entry).refuse(reason, () -> describeKey() + detail(column));
    BadRows sink = badRows;
    if (sink != null) {
      Operation operation = staged.operation(entry);
      refusedEntries.put(
          entry, (batch, row) -> sink.add(batch, row, operation, reason, detail(column)));
    }
  }

  private static String detail(@Nullable Column column) {
    return column == null ? "" : " (column '%s')".formatted(column.name());
  }

  private String describeKey() {
    return describe(staged.keys.get(key));
  }

  private String describe(Bytes encoded) {
    KeyCodec codec = new KeyCodec(schema.keyColumns());
    List<Object> values = codec.decode(encoded);
    boolean isPending =
        schema.autoIncrementing() && values.get(values.size() - 1).equals(RowFormat.PENDING_ID);
    return codec.describeValues(values.subList(0, values.size() - (isPending ? 1 : 0)));
  }

  @Override
  public void close() {
    staged.close();
    live.close();
    assembler.close();
    writer.close();
    if (badRows != null) {
      badRows.close();
    }
    if (changedSinceScan != null) {
      changedSinceScan.close();
    }
  }
}
