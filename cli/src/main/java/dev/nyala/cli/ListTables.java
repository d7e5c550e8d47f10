package dev.nyala.cli;

import dev.nyala.backup.format.TablePattern;
import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.store.Warehouse;
import dev.nyala.schema.TableName;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "list", description = "Prints the names of a store's tables.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ListTables extends Action {
  @Parameters(
      index = "0",
      paramLabel = "STORE",
      description = "The directory that holds the tables.")
  String store;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "GLOB",
      description = "Only these tables, such as 'db.*'.")
  String glob = "*";

  @Override
  boolean run() {
    Warehouse warehouse = store(store);
    if (warehouse.root().list("").isEmpty()) {
      throw new InvalidInputException(
          "There is no store at %s. Give the directory that the tables were created in."
              .formatted(warehouse.root().describe("")));
    }
    List<String> names =
        warehouse.tables().stream()
            .filter(new TablePattern(glob)::matches)
            .map(TableName::toString)
            .toList();
    names.forEach(this::say);
    result(names);
    return true;
  }
}
