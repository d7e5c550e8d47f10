package dev.nyala.spark.differential;

import static dev.nyala.spark.differential.RandomColumn.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.task.TaskRunner;
import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.spark.ConnectorTest;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random tables, histories and queries must give what Spark gives on the same rows in memory. The
 * system property {@code nyala.seeds} makes the run longer.
 */
class DifferentialTest extends ConnectorTest {
  private static final int WRITES = 4;
  private static final int QUERIES_PER_WRITE = 5;
  private static final String OVERFLOW = "overflow";

  /** The rows that the table should have, as SQL, by key. */
  private final Map<List<String>, List<String>> model = new LinkedHashMap<>();

  private Random random;
  private List<RandomColumn> key;
  private List<RandomColumn> columns;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("nyala.seeds", 6));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void answersMatchSparks(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    spark.conf().set("spark.sql.ansi.enabled", seed % 2 == 0);
    spark
        .conf()
        .set(
            "spark.sql.session.timeZone",
            pick(random, List.of("UTC", "America/Los_Angeles", "Asia/Kolkata")));
    spark.conf().set("spark.sql.sources.v2.bucketing.enabled", random.nextBoolean());
    String definition = create();
    RandomQueries queries = new RandomQueries(random, key, columns);

    for (int write = 0; write < WRITES; write++) {
      change();
      table(model.values()).createOrReplaceTempView("plain");
      for (int i = 0; i < QUERIES_PER_WRITE; i++) {
        String query = queries.next();
        List<String> expected = answer(query.replace("$", "plain"));
        assertThat(answer(query.replace("$", "t")))
            .as("%s on %s", query, definition)
            .isEqualTo(expected);
      }
    }
  }

  private String create() {
    key =
        IntStream.range(0, 1 + random.nextInt(3))
            .mapToObj(i -> RandomColumn.draw(random, "k" + i, true))
            .toList();
    columns =
        Stream.concat(
                key.stream(),
                IntStream.range(0, 4).mapToObj(i -> RandomColumn.draw(random, "v" + i, false)))
            .toList();
    RandomColumn ranged = pick(random, key);
    String ranges =
        ranged.isTime() && random.nextBoolean() ? "years(" + ranged.name() + ")" : ranged.name();
    String hash =
        "bucket(%d, %s)"
            .formatted(
                2 + random.nextInt(2),
                pick(random, List.of(pick(random, key).name(), RandomQueries.names(key))));
    String definition =
        "CREATE TABLE t (%s) %s TBLPROPERTIES (primary_key = '%s')"
            .formatted(
                columns.stream()
                    .map(column -> column.name() + " " + column.type())
                    .collect(Collectors.joining(", ")),
                pick(
                    random,
                    List.of(
                        "",
                        "PARTITIONED BY (" + hash + ")",
                        "PARTITIONED BY (" + ranges + ")",
                        "PARTITIONED BY (" + ranges + ", " + hash + ")")),
                RandomQueries.names(key));
    run(definition);
    return definition;
  }

  private void change() {
    boolean deletes = model.size() > 3 && random.nextInt(3) == 0;
    List<List<String>> rows =
        Stream.generate(this::row).limit(deletes ? model.size() / 2 : 30).toList();
    write(table(rows).repartition(1))
        .option("operation", deletes ? "delete_ignore" : "upsert")
        .save();
    for (List<String> row : rows) {
      model.compute(row.subList(0, key.size()), (ignored, old) -> deletes ? null : row);
    }
    if (random.nextInt(4) == 0) {
      Compaction.full(stored("t"), TaskRunner.LOCAL);
    }
  }

  private List<String> row() {
    return columns.stream()
        .map(column -> key.contains(column) ? column.value(random) : column.valueOrNull(random))
        .toList();
  }

  private Dataset<Row> table(Collection<List<String>> rows) {
    return values(
        RandomQueries.names(columns),
        rows.stream()
            .map(row -> "(" + String.join(", ", row) + ")")
            .collect(Collectors.joining(", ")));
  }

  /**
   * Which zero an aggregate meets first depends on the order of the rows, so it has no sign here.
   */
  private List<String> answer(String query) {
    try {
      return rows(query).stream()
          .map(row -> query.contains("* FROM") ? row : row.replaceAll("-0\\.0(?!\\d)", "0.0"))
          .sorted()
          .toList();
    } catch (ArithmeticException overflow) {
      return List.of(OVERFLOW);
    }
  }
}
