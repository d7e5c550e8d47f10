package dev.nyala.internal.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.filter.Filter;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.condition.KeyRanges;
import dev.nyala.internal.definition.Range;
import dev.nyala.internal.definition.TableShape;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Bytes;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.HashSpec;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random filters on a small key space, against an evaluation of every key. */
class PruningPropertyTest {
  private static final List<Byte> NUMBERS =
      List.of(
          (byte) -128,
          (byte) -127,
          (byte) 0,
          (byte) 9,
          (byte) 10,
          (byte) 11,
          (byte) 126,
          (byte) 127);
  private static final List<String> TEXTS =
      List.of("", "\0", "a", "a\0", "a\0b", "ab", "\ue000", "\ud800\udc00");
  private static final List<Column> COLUMNS =
      List.of(
          Column.of("a", ColumnType.Scalar.TINYINT),
          Column.of("s", ColumnType.Scalar.STRING),
          Column.of("b", ColumnType.Scalar.TINYINT));
  private static final List<List<?>> DOMAINS = List.of(NUMBERS, TEXTS, NUMBERS);

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void noMatchingRowIsEverPruned(long seed) {
    Random random = new Random(seed);
    TableShape shape = shape(random);
    List<Column> key = shape.schema().keyColumns();
    Batch rows = Batch.of(key, 0);
    List<int[]> ranks =
        IntStream.range(0, 512).mapToObj(i -> new int[] {i / 64, i / 8 % 8, i % 8}).toList();
    ranks.forEach(
        rank ->
            IntStream.range(0, 3)
                .forEach(
                    i ->
                        Values.append(
                            rows.vector(i), key.get(i).type(), DOMAINS.get(i).get(rank[i]))));
    rows.setSize(ranks.size());
    Router router = new Router(shape);
    int[] slots = router.route(rows);
    BytesVector keys = new BytesVector(0);
    new KeyCodec(key).encode(rows, keys);

    int partlyWhole = 0;
    for (int round = 0; round < 300; round++) {
      Case each = filter(random, 3);
      Condition condition = Condition.bind(each.filter(), shape.schema());
      int[] expected =
          IntStream.range(0, 512).filter(row -> each.passes().test(ranks.get(row))).toArray();
      int[] kept = IntStream.range(0, 512).toArray();
      int count = condition.retain(column -> rows.vector(key.indexOf(column)), kept, 512);
      Set<TabletId> tablets = Set.copyOf(TabletPruner.prune(shape, condition));
      KeyRanges ranges = KeyRanges.of(key, condition);
      Optional<List<Bytes>> points = ranges.points();

      assertThat(Arrays.copyOf(kept, count)).as("%s", each.filter()).isEqualTo(expected);
      assertThat(Arrays.stream(expected))
          .as("%s", each.filter())
          .filteredOn(
              row ->
                  !tablets.contains(
                          shape.layout().tabletOf(router.slots().get(slots[row])).orElseThrow())
                      || !ranges.overlaps(keys.get(row), keys.get(row))
                      || points.filter(some -> !some.contains(keys.get(row))).isPresent())
          .isEmpty();

      Predicate<Range> passedWhole = TabletPruner.passedWhole(shape, condition);
      int[] inWholeRanges =
          IntStream.range(0, 512)
              .filter(row -> passedWhole.test(router.slots().get(slots[row]).range()))
              .toArray();
      assertThat(Arrays.stream(inWholeRanges))
          .as("%s", each.filter())
          .allMatch(row -> each.passes().test(ranks.get(row)));
      partlyWhole += inWholeRanges.length > 0 && count < 512 ? 1 : 0;
    }
    assertThat(partlyWhole).isPositive();
  }

  private static TableShape shape(Random random) {
    List<Integer> order = new ArrayList<>(List.of(0, 1, 2));
    Collections.shuffle(order, random);
    List<Integer> ranged = order.subList(0, 1 + random.nextInt(3));
    TableSpec.Builder spec =
        TableSpec.builder()
            .columns(COLUMNS)
            .primaryKey("a", "s", "b")
            .rangeColumns(ranged.stream().map(i -> COLUMNS.get(i).name()).toList());
    List<Object> lower = List.of();
    for (int rank = 1; rank <= 8; rank++) {
      int first = rank;
      List<Object> upper =
          rank == 8
              ? List.of()
              : ranged.stream()
                  .<Object>map(
                      i -> DOMAINS.get(i).get(i.equals(ranged.get(0)) ? first : random.nextInt(8)))
                  .toList();
      spec.range(
          new RangeSpec(
              new RangeBound(lower, true),
              new RangeBound(upper, false),
              List.of(HashSpec.of(2 + random.nextInt(3), COLUMNS.get(random.nextInt(3)).name()))));
      lower = upper;
    }
    return TableShape.create(spec.build(), 0);
  }

  /** The test takes each column's rank in its domain, which is in order. */
  private record Case(Filter filter, Predicate<int[]> passes) {}

  private static Case filter(Random random, int depth) {
    int column = random.nextInt(3);
    int rank = random.nextInt(8);
    String name = COLUMNS.get(column).name();
    Object value = DOMAINS.get(column).get(rank);
    int kind = random.nextInt(depth == 0 ? 6 : 20);
    if (kind >= 6) {
      Case left = filter(random, depth - 1);
      Case right = filter(random, depth - 1);
      return kind < 14
          ? new Case(Filter.and(left.filter(), right.filter()), left.passes().and(right.passes()))
          : kind < 18
              ? new Case(Filter.or(left.filter(), right.filter()), left.passes().or(right.passes()))
              : new Case(Filter.not(left.filter()), left.passes().negate());
    }
    return switch (kind) {
      case 0 -> new Case(Filter.less(name, value), row -> row[column] < rank);
      case 1 -> new Case(Filter.atMost(name, value), row -> row[column] <= rank);
      case 2 -> new Case(Filter.greater(name, value), row -> row[column] > rank);
      case 3 -> new Case(Filter.atLeast(name, value), row -> row[column] >= rank);
      case 4 ->
          new Case(
              Filter.startsWith("s", TEXTS.get(rank)),
              row -> TEXTS.get(row[1]).startsWith(TEXTS.get(rank)));
      default -> new Case(Filter.equal(name, value), row -> row[column] == rank);
    };
  }
}
