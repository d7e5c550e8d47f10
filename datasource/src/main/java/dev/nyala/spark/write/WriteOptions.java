package dev.nyala.spark.write;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.TableProperties;
import dev.nyala.schema.Operation;
import dev.nyala.spark.session.Options;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.TableCatalog;

/**
 * The options of a write.
 *
 * @param epoch if present, the write is skipped when the table already has it
 */
public record WriteOptions(
    Operation operation,
    Optional<String> operationColumn,
    Optional<String> badRowsPath,
    boolean ignoreNull,
    boolean mergeSchema,
    Optional<Epoch> epoch,
    Options given) {
  public static final String OVERWRITE_MODE = "partitionOverwriteMode";

  private static final String OPERATION = "operation";
  private static final String OPERATION_COLUMN = "operationColumn";
  private static final String BAD_ROWS_PATH = "badRowsPath";
  private static final String IGNORE_NULL = "ignoreNull";
  private static final String MERGE_SCHEMA = "mergeSchema";
  private static final String APPLICATION = "txnAppId";
  private static final String VERSION = "txnVersion";

  /** The options that define a table which the write creates. */
  public static final List<String> TABLE_PROPERTIES =
      Stream.concat(TableProperties.NAMES.stream(), Stream.of(TableCatalog.PROP_COMMENT)).toList();

  public static final List<String> NAMES =
      Stream.concat(
              Stream.of(
                  OPERATION,
                  OPERATION_COLUMN,
                  BAD_ROWS_PATH,
                  IGNORE_NULL,
                  MERGE_SCHEMA,
                  APPLICATION,
                  VERSION,
                  OVERWRITE_MODE),
              TABLE_PROPERTIES.stream())
          .toList();

  /** A number that rises with each write of an application. */
  public record Epoch(String application, long number) {}

  public static WriteOptions parse(Map<String, String> given) {
    Options options = new Options(given).allowing(NAMES);
    if (options.text(OPERATION).isPresent() && options.text(OPERATION_COLUMN).isPresent()) {
      throw new InvalidInputException(
          "Both operation and operationColumn are given. Keep one of them.");
    }
    if (options.text(APPLICATION).isPresent() != options.text(VERSION).isPresent()) {
      throw new InvalidInputException(
          "Only one of txnAppId and txnVersion is given. Give both, or neither.");
    }
    return new WriteOptions(
        options.text(OPERATION).map(Operation::parse).orElse(Operation.INSERT),
        options.text(OPERATION_COLUMN).map(String::strip),
        options.text(BAD_ROWS_PATH),
        options.flag(IGNORE_NULL),
        options.flag(MERGE_SCHEMA),
        options
            .text(APPLICATION)
            .map(application -> new Epoch(application, options.number(VERSION).orElseThrow())),
        options);
  }

  /** Whether the column says what to do with a row, and so is not stored. */
  public boolean isOperationColumn(String name) {
    return operationColumn.filter(name::equalsIgnoreCase).isPresent();
  }
}
