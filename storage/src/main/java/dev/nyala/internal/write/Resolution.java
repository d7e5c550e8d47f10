package dev.nyala.internal.write;

import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.definition.Slot;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.scan.ChangeScan;
import dev.nyala.internal.scan.KeyMerge;
import dev.nyala.internal.table.RowSet;
import dev.nyala.internal.table.Tablet;
import dev.nyala.internal.table.TabletWriter;
import dev.nyala.internal.task.Task;
import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import dev.nyala.schema.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a write makes of one tablet, from its staged rows and one state of that tablet.
 *
 * @param sources in the order in which their rows apply
 * @param erased the stored rows that go before the staged ones apply
 * @param sinceScan for a statement, how the tablet's keys changed after it scanned them
 * @param badRowColumns the columns in which refused rows are kept; null if they are only counted
 */
record Resolution(
    TabletWriter.Destination destination,
    Schema schema,
    Slot slot,
    Tablet base,
    List<Source> sources,
    Condition erased,
    @Nullable ChangeScan sinceScan,
    @Nullable List<Column> badRowColumns)
    implements Task<Resolution.Outcome> {
  /**
   * Staged rows are read and written again. Of stored ones, mostly the keys are read, unless some
   * are erased.
   */
  private static final int STAGED_WEIGHT = 4;

  private static final int KEY_SHARE = 8;

  /**
   * What the tablet becomes, unless rows were refused or there is a conflict.
   *
   * @param tallies by part
   * @param conflict a written key that changed after the statement's scan
   * @param files those that the task created
   */
  record Outcome(
      Tablet tablet,
      Map<Integer, Tally> tallies,
      @Nullable String conflict,
      List<FileSlice> badRows,
      List<String> files)
      implements Serializable {}

  @Override
  public Outcome call() {
    if (sources.size() == 1 && needsOnlyAFile(sources.get(0))) {
      return withOwnFile(sources.get(0));
    }
    if (addsNewKeys() && !runsShareKey()) {
      return adoptAll();
    }
    try (Resolver resolver = new Resolver(this)) {
      return resolver.resolve();
    }
  }

  /** Whether a spilled run would come out of the resolver much as it went in. */
  private boolean needsOnlyAFile(Source source) {
    return source.run().place() instanceof Run.Spilled
        && source.isFitForRowSet()
        && new Fields.Finder(schema, source).all().isWhole();
  }

  /** Copies the run's pages, which is far quicker than decoding and encoding them. */
  private Outcome withOwnFile(Source spilled) {
    try (TabletWriter writer = new TabletWriter(destination, slot)) {
      List<Source> copied = List.of(spilled.copiedBy(writer));
      Outcome outcome =
          new Resolution(destination, schema, slot, base, copied, erased, sinceScan, badRowColumns)
              .call();
      return new Outcome(
          outcome.tablet(),
          outcome.tallies(),
          outcome.conflict(),
          outcome.badRows(),
          Stream.concat(outcome.files().stream(), writer.finish().stream()).toList());
    }
  }

  @Override
  public long bytes() {
    return sources.stream().mapToLong(source -> source.run().bytes()).sum() * STAGED_WEIGHT
        + base.bytes() / (erased.equals(Condition.FALSE) ? KEY_SHARE : 1);
  }

  @Override
  public List<String> preferredHosts() {
    return base.hosts();
  }

  /** The outcome, if the runs are new rows whose key ranges show that they meet no others. */
  Optional<Outcome> withoutReading() {
    List<Run> runs =
        sources.stream().map(Source::run).sorted(Comparator.comparing(Run::minKey)).toList();
    boolean areApart =
        IntStream.range(1, runs.size())
            .allMatch(i -> runs.get(i - 1).maxKey().compareTo(runs.get(i).minKey()) < 0);
    return areApart && addsNewKeys() ? Optional.of(adoptAll()) : Optional.empty();
  }

  /** Whether every run is ready to be a row set, and lies outside the stored keys. */
  private boolean addsNewKeys() {
    return erased.equals(Condition.FALSE)
        && (sinceScan == null || sinceScan.isEmpty())
        && sources.stream()
            .allMatch(
                source ->
                    addsOnly(source)
                        && base.rowSets().stream()
                            .noneMatch(
                                stored ->
                                    stored.overlaps(source.run().minKey(), source.run().maxKey())));
  }

  private boolean runsShareKey() {
    List<Column> key = schema.keyColumns();
    try (KeyMerge merge =
        new KeyMerge(
            sources.stream().map(source -> source.open(destination.files())).toList(), key, key)) {
      return merge.findsSharedKey();
    }
  }

  private Outcome adoptAll() {
    List<RowSet> rowSets = new ArrayList<>(base.rowSets());
    Map<Integer, Tally> tallies = new HashMap<>();
    for (Source source : sources) {
      rowSets.add(((Run.OwnFile) source.run().place()).rowSet());
      tallies.computeIfAbsent(source.part(), part -> new Tally()).inserted += source.run().rows();
    }
    return new Outcome(
        base.withRowSets(rowSets).withLastAutoId(highestGivenId()),
        tallies,
        null,
        List.of(),
        List.of());
  }

  private boolean addsOnly(Source source) {
    Operation operation = source.format().operation();
    if (!source.isAdoptable() || operation == null || operation.isUpdate()) {
      return false;
    }
    Fields fields = new Fields.Finder(schema, source).all();
    return fields.missing() == null && fields.readsAsNew();
  }

  /** Generated ids start above this. */
  long highestGivenId() {
    return sources.stream()
        .mapToLong(source -> source.run().ids().highestGiven())
        .reduce(base.lastAutoId(), Math::max);
  }
}
