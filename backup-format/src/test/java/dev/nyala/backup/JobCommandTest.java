package dev.nyala.backup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.backup.command.JobCommand;
import dev.nyala.backup.format.TablePattern;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.backup.run.RunOptions;
import dev.nyala.schema.TableName;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The jobs' flags, with a job that only reports what it was given. */
class JobCommandTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final BackupOptions backup = new BackupOptions("", "");
  private final RestoreOptions restore = new RestoreOptions("", "");

  private <O extends RunOptions<O>> int run(O options, String arguments) {
    Report report =
        new Report(
            List.of(Outcome.of(TableName.parse("t"), Outcome.Kind.FULL, 1000, 1234, 56_789)));
    return JobCommand.execute(
        options,
        given -> report,
        new PrintWriter(out, true),
        new PrintWriter(err, true),
        ("--store s --rootPath r " + arguments).split(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "--forceFull t,true",
    "--forceFull true t,true",
    "--forceFull FALSE t,false",
    "--forcefull=true t,true",
    "t --forceFull,true",
    "t,false"
  })
  void booleanFlagMayOmitItsValue(String arguments, boolean expected) {
    assertThat(run(backup, arguments)).isZero();
    assertThat(backup.forceFull()).isEqualTo(expected);
    assertThat(backup.tables()).containsExactly(new TablePattern("t"));
    assertThat(out.toString().strip())
        .isEqualTo(
            "default.t: full backup 1000 (1970-01-01T00:00:01Z), 1,234 rows, 56.8 kB, 0.0 s");
  }

  @ParameterizedTest
  @CsvSource({"--createTables t,true", "--createTables false t,false", "t,true"})
  void flagThatIsOnByDefaultStaysOnWhenGivenBare(String arguments, boolean expected) {
    assertThat(run(restore, arguments)).isZero();
    assertThat(restore.createTables()).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1970-01-02", "1970-01-02T00:00:00Z", "1970-01-02T01:00+01:00", "1970/1/2"})
  void asOfIsUtcUnlessItSaysOtherwise(String time) {
    assertThat(run(restore, "--asOf " + time + " t")).isZero();
    assertThat(restore.limitMs()).isEqualTo(86_400_000);
  }

  @Test
  void kudusScannerFlagsGetOneLine() {
    assertThat(
            run(
                backup,
                "--scanBatchSize 5 --scanLeaderOnly true --scanPrefetching --format parquet --fullEvery 7d t"))
        .isZero();
    assertThat(out.toString().lines())
        .hasSize(2)
        .first()
        .asString()
        .contains("no effect", "--scanBatchSize, --scanLeaderOnly, --scanPrefetching");
    assertThat(backup.fullEvery()).contains(Duration.ofDays(7));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--kuduMasterAddresses m t | give --store",
        "--forceFul t | --forceFull",
        "--forceFull | TABLE",
        "--fullEvery 7 t | is not a length of time",
        "--numParallelBackups 0 t | at least 1",
        "--fromMs 5 --forceFull t | Give one of them",
        "--format orc t | always Parquet"
      })
  void wrongUsageOfBackupExitsWith2(String arguments, String message) {
    assertThat(run(backup, arguments)).isEqualTo(2);
    assertThat(err.toString()).contains(message);
    assertThat(out.toString()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--asOf 1/2/2025 t",
        "--asOf 2025-01-01 --timestampMs 5 t",
        "--replace --createTables false t"
      })
  void wrongUsageOfRestoreExitsWith2(String arguments) {
    assertThat(run(restore, arguments)).isEqualTo(2);
    assertThat(err.toString()).contains("Give ");
  }
}
