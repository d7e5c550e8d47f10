package dev.nyala.internal.definition;

import static dev.nyala.client.TestTables.KV;
import static dev.nyala.schema.RangeBound.UNBOUNDED;
import static dev.nyala.schema.RangeBound.exclusive;
import static dev.nyala.schema.RangeBound.inclusive;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Limits;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableShapeTest {
  private static final ColumnType INT8 = ColumnType.Scalar.TINYINT;

  private static String stored(RangeBound lower, RangeBound upper, ColumnType... types) {
    List<String> names = IntStream.range(0, types.length).mapToObj(i -> "c" + i).toList();
    TableSpec.Builder spec =
        TableSpec.builder().primaryKey(names).rangeColumns(names).range(RangeSpec.of(lower, upper));
    IntStream.range(0, types.length).forEach(i -> spec.column(names.get(i), types[i]));
    TableShape shape = TableShape.create(spec.build(), 0);
    return RangeText.sql(shape.definition(), shape.layout().entries().iterator().next().range());
  }

  @Test
  void boundsAreStoredAsKuduStoresThem() {
    assertThat(stored(exclusive(0), inclusive(10), ColumnType.Scalar.INT))
        .isEqualTo("1 <= VALUES < 11");
    assertThat(stored(exclusive("1.00"), inclusive(2), new ColumnType.Decimal(5, 2)))
        .isEqualTo("1.01 <= VALUES < 2.01");
    assertThat(stored(exclusive("a"), inclusive("m"), ColumnType.Scalar.STRING))
        .isEqualTo("'a\\u0000' <= VALUES < 'm\\u0000'");
    assertThat(stored(inclusive(5), inclusive(5), INT8)).isEqualTo("VALUE = 5");
    assertThat(stored(UNBOUNDED, inclusive(127), INT8)).isEqualTo("UNBOUNDED");
    assertThat(stored(UNBOUNDED, inclusive("99.9"), new ColumnType.Decimal(3, 1)))
        .isEqualTo("UNBOUNDED");
    assertThat(stored(inclusive(-128), UNBOUNDED, INT8)).isEqualTo("-128 <= VALUES");
    assertThat(stored(exclusive(1, 5), inclusive(2, 127), INT8, INT8))
        .isEqualTo("(1, 6) <= VALUES < (3, -128)");
    assertThat(stored(inclusive(1), inclusive(2), INT8, INT8))
        .isEqualTo("(1, -128) <= VALUES < (2, -127)");
    assertThatThrownBy(() -> stored(exclusive(127), UNBOUNDED, INT8))
        .hasMessageContaining("holds no rows");
  }

  static Stream<Arguments> badSpecs() {
    ColumnType deep =
        Stream.iterate(INT8, ColumnType.ArrayOf::new)
            .skip(Limits.NESTING + 1)
            .findFirst()
            .orElseThrow();
    TableSpec.Builder wide = KV.toBuilder();
    IntStream.range(0, Limits.COLUMNS).forEach(i -> wide.column("c" + i, INT8));
    return Stream.of(
        Arguments.of(KV.toBuilder().primaryKey(), "no primary key"),
        Arguments.of(KV.toBuilder().primaryKey("kk"), "no column 'kk'"),
        Arguments.of(KV.toBuilder().column("K", INT8), "any letter case"),
        Arguments.of(
            KV.toBuilder().column("d", ColumnType.Scalar.DOUBLE).primaryKey("d"),
            "primary key cannot hold"),
        Arguments.of(KV.toBuilder().hash(4, "v"), "primary_key = 'k,v'"),
        Arguments.of(KV.toBuilder().hash(1, "k"), "2 or more"),
        Arguments.of(KV.toBuilder().hash(2, "k").hash(2, "k"), "two hash levels"),
        Arguments.of(KV.toBuilder().hash(Limits.TABLETS + 1, "k"), "the limit is 1000000"),
        Arguments.of(wide, "the limit is 2000"),
        Arguments.of(KV.toBuilder().column("deep", deep), "nested more than 32"),
        Arguments.of(
            KV.toBuilder()
                .rangeColumns("k")
                .range(RangeSpec.between(0, 10))
                .range(RangeSpec.between(9, 20)),
            "overlaps"),
        Arguments.of(KV.toBuilder().range(RangeSpec.between(0, 10)), "no range columns"),
        Arguments.of(
            KV.toBuilder().column(Column.of("n", INT8).withDefault(200)), "default of column 'n'"),
        Arguments.of(
            KV.toBuilder().property("history_retension", "7d"), "Did you mean 'history_retention'"),
        Arguments.of(KV.toBuilder().property("history_retention", "7m"), "minutes or months"),
        Arguments.of(
            KV.toBuilder().rangeColumns("k").property("range_every", "1 day"),
            "cannot be made every"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badSpecs")
  void aBadSpecIsExplained(TableSpec.Builder spec, String explanation) {
    assertThatThrownBy(() -> TableShape.create(spec.build(), 0))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(explanation);
  }

  static Stream<Arguments> badAlterations() {
    return Stream.of(
        Arguments.of(new Alteration.DropColumn("k"), "in the primary key"),
        Arguments.of(new Alteration.RenameColumn("v", "K"), "any letter case"),
        Arguments.of(new Alteration.WidenColumn("v", new ColumnType.Varchar(5)), "can only widen"),
        Arguments.of(new Alteration.WidenColumn("k", ColumnType.Scalar.BIGINT), "between tablets"),
        Arguments.of(
            new Alteration.AddColumn(Column.of("n", INT8).withNullable(false)),
            "Give it a default"),
        Arguments.of(new Alteration.AddRange(RangeSpec.between(0, 100), false), "already exists"),
        Arguments.of(
            new Alteration.DropRange(RangeSpec.between(0, 50), false), "no range 0 <= VALUES < 50"),
        Arguments.of(new Alteration.SetProperty("partition_time_zone", "Asia/Tokyo"), "is fixed"),
        Arguments.of(new Alteration.SetProperty("PRIMARY_KEY", "v"), "creates a table"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badAlterations")
  void aBadAlterationIsExplained(Alteration step, String explanation) {
    TableShape shape =
        TableShape.create(
            KV.toBuilder().rangeColumns("k").range(RangeSpec.between(0, 100)).build(), 0);

    assertThatThrownBy(() -> shape.alter(List.of(step)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(explanation);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-31",
        " 2024/1/31 ",
        "20240131",
        "2024-01-31 00:00",
        "2024-01-31t00:00:00z",
        "2024-01-31 01:00:00.000 +01:00",
        "2024-01-31 09:00 Asia/Tokyo"
      })
  void timesAreReadAsPeopleTypeThem(String text) {
    assertThat(Values.coerce(ColumnType.Scalar.TIMESTAMP, text))
        .isEqualTo(Instant.parse("2024-01-31T00:00:00Z"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"01/02/2024", "2024-02-30", "31.1.24", ""})
  void aTimeThatIsAmbiguousOrImpossibleIsRefused(String text) {
    assertThatThrownBy(() -> Values.coerce(ColumnType.Scalar.DATE, text))
        .hasMessageContaining("year first");
  }
}
