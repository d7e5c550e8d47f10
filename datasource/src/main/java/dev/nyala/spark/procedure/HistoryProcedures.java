package dev.nyala.spark.procedure;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.log.CommitInfo;
import dev.nyala.internal.table.Pin;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.upkeep.Cleanup;
import dev.nyala.internal.upkeep.Compaction;
import dev.nyala.schema.ColumnType;
import dev.nyala.spark.session.SparkTaskRunner;
import dev.nyala.spark.sql.Result;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataTypes;

/** The procedures that show, rewind and tidy a table's versions. */
final class HistoryProcedures {
  private static final ColumnType TIME = ColumnType.Scalar.TIMESTAMP;

  static final List<Procedure> ALL =
      List.of(
          Procedure.of(
              "history",
              "Lists the versions that can be read",
              HistoryProcedures::history,
              Parameter.TABLE),
          Procedure.of(
              "rollback",
              "Commits a version with the rows and definition of an earlier one",
              HistoryProcedures::rollback,
              Parameter.TABLE,
              Parameter.required("version", DataTypes.LongType)),
          Procedure.of(
              "compact",
              "Rewrites each tablet without its dead rows",
              HistoryProcedures::compact,
              Parameter.TABLE),
          Procedure.of(
              "expire",
              "Gives up old versions and deletes the files that only they use",
              HistoryProcedures::expire,
              Parameter.TABLE,
              Parameter.optional("older_than", DataTypes.TimestampType)),
          Procedure.of(
              "undrop", "Brings back a dropped table", HistoryProcedures::undrop, Parameter.TABLE),
          Procedure.of(
              "pins",
              "Lists the versions that backups and streams hold",
              HistoryProcedures::pins,
              Parameter.TABLE),
          Procedure.of(
              "release_pin",
              "Lets a held version expire",
              HistoryProcedures::releasePin,
              Parameter.TABLE,
              Parameter.required("name", DataTypes.StringType)));

  private HistoryProcedures() {}

  private static Result history(Call call) {
    Result result =
        new Result()
            .numbers("version")
            .column("timestamp", TIME)
            .text("operation")
            .column(
                "details",
                new ColumnType.MapOf(ColumnType.Scalar.STRING, ColumnType.Scalar.STRING));
    for (CommitInfo commit : call.target().open().history()) {
      result.row(
          commit.version(),
          Instant.ofEpochMilli(commit.timeMillis()),
          commit.operation(),
          new TreeMap<>(commit.summary()));
    }
    return result;
  }

  private static Result rollback(Call call) {
    return Result.versionAndRows(
        call.target().change(table -> table.rollback(call.required("version", Long.class))));
  }

  private static Result compact(Call call) {
    Compaction.Result done =
        Compaction.full(call.target().open(), new SparkTaskRunner(call.spark()));
    return new Result()
        .numbers("version", "files_before", "files_after", "bytes_before", "bytes_after")
        .row(
            done.version(),
            done.filesBefore(),
            done.filesAfter(),
            done.bytesBefore(),
            done.bytesAfter());
  }

  private static Result expire(Call call) {
    StoredTable table = call.target().open();
    Cleanup.Result done =
        call.optional("older_than", Instant.class)
            .map(time -> Cleanup.expire(table, time))
            .orElseGet(() -> Cleanup.run(table));
    return new Result()
        .numbers("oldest_version", "files_deleted")
        .row(done.oldestVersion(), done.filesDeleted());
  }

  private static Result undrop(Call call) {
    return Result.versionAndRows(call.catalog().warehouse().undrop(call.tableName()).latest());
  }

  private static Result pins(Call call) {
    Result result = new Result().text("name").numbers("version").column("expires", TIME);
    call.target()
        .open()
        .latest()
        .pins()
        .forEach(
            pin ->
                result.row(
                    pin.name(),
                    pin.version(),
                    pin.expiresMillis() == Pin.UNTIL_FINISHED
                        ? null
                        : Instant.ofEpochMilli(pin.expiresMillis())));
    return result;
  }

  private static Result releasePin(Call call) {
    StoredTable table = call.target().open();
    String name = call.required("name", String.class);
    if (!table.releasePin(name)) {
      throw new InvalidInputException(
          "Table '%s' has no pin '%s'. The procedure pins lists those that it has."
              .formatted(table.name(), name));
    }
    return new Result().numbers("version").row(table.latest().version());
  }
}
