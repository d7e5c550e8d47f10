package dev.nyala.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.Site;
import dev.nyala.backup.command.JobCommand;
import dev.nyala.backup.restore.RestoreRun;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Progress;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.backup.run.RunOptions;
import dev.nyala.backup.run.Workplace;
import dev.nyala.backup.take.BackupRun;
import dev.nyala.internal.task.TaskRunner;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Operation;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableSpec;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the shell commands of the manual, with its locations moved into a temporary directory. */
class DocumentedCommandsTest extends CommandTest {
  private static final Pattern BLOCK = Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL);
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|[^\\s'])+");

  @BeforeEach
  void createTheManualsTables() {
    TableSpec.Builder days =
        TableSpec.builder()
            .column("day", ColumnType.Scalar.DATE)
            .primaryKey("day")
            .rangeColumns("day")
            .range(RangeSpec.between("2025-01-01", "2025-02-01"));
    Site.write(
        site.create("db.metrics", days),
        Operation.INSERT,
        List.of("day"),
        List.of(Site.row("2025-01-02")));
    site.create(
        "db.sales",
        TableSpec.builder()
            .column("wood", ColumnType.Scalar.STRING)
            .column("n", ColumnType.Scalar.INT)
            .primaryKey("wood", "n")
            .rangeColumns("wood", "n")
            .range(RangeSpec.of(new RangeBound(List.of("oak", 0), true), RangeBound.UNBOUNDED)));
    site.create("db.ids", Site.simple().ranges(List.of()));
    Site.write(
        site.create("db.t", Site.simple().column("c", ColumnType.Scalar.INT)),
        Operation.INSERT,
        List.of("k", "c"),
        List.of(Site.row(1, 233), Site.row(2, 234)));
  }

  @Test
  void commandLinePage() throws IOException {
    runPage("command-line.md");
    assertThat(site.spec("db.metrics").ranges()).hasSize(2);
    assertThat(site.spec("db.sales").ranges()).isEmpty();
    assertThat(site.spec("db.ids").ranges()).containsExactly(RangeSpec.between(0, 1000));
    assertThat(new Site(directory.resolve("other")).rows("db.recent"))
        .containsExactly(Site.row(2, null, 234));
  }

  @Test
  void backupPage() throws IOException {
    assertThat(runPage("backup.md")).contains("db.sales: full backup", "db.ids (id ");
    assertThat(site.rows("db.metrics_restored")).hasSize(1).isEqualTo(site.rows("db.metrics"));
  }

  private String runPage(String page) throws IOException {
    return BLOCK
        .matcher(Files.readString(Path.of("../docs", page)))
        .results()
        .flatMap(block -> block.group(1).lines())
        .map(this::run)
        .collect(Collectors.joining());
  }

  private String run(String line) {
    List<String> words =
        WORD.matcher(line).results().map(word -> local(word.group().replace("'", ""))).toList();
    String[] args = words.stream().skip(1).toArray(String[]::new);
    return switch (words.get(0).replace("submit-scripts/", "")) {
      case "nyala" -> ok(args);
      case "backup.sh" -> job(new BackupOptions("", ""), BackupRun::run, args);
      case "restore.sh" -> job(new RestoreOptions("", ""), RestoreRun::run, args);
      default -> throw new AssertionError("No way to run: " + line);
    };
  }

  private String local(String word) {
    Map<String, Path> places =
        Map.of(
            "/data/store", Path.of(store),
            "/backups", site.root,
            "hdfs://namenode/store", directory.resolve("other/store"));
    if (places.containsKey(word)) {
      return places.get(word).toString();
    }
    assertThat(word)
        .as("a location that this test has no stand-in for")
        .doesNotStartWith("/")
        .doesNotContain("://");
    return word;
  }

  private static <O extends RunOptions<O>> String job(
      O options, BiFunction<O, Workplace, Report> job, String[] args) {
    StringWriter printed = new StringWriter();
    PrintWriter writer = new PrintWriter(printed, true);
    Function<O, Report> onThreads =
        given ->
            job.apply(
                given,
                Workplace.open(
                    given, new Configuration(), TaskRunner.LOCAL, Progress.Counter::inProcess));
    assertThat(JobCommand.execute(options, onThreads, writer, writer, args))
        .as("%s", printed)
        .isZero();
    return printed.toString();
  }
}
