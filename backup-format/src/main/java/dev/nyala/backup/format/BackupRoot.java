package dev.nyala.backup.format;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.io.FileStore;
import dev.nyala.schema.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A directory of backups, laid out as Kudu does: {@code <table id>-<encoded name>/<toMs>/}. It is
 * listed once, so open it again to see newer backups.
 */
public final class BackupRoot {
  private static final Pattern TABLE_DIRECTORY = Pattern.compile("([0-9a-f]{32})-.+");

  private final FileStore directory;
  private final Map<String, TableBackups> tables = new LinkedHashMap<>();

  public BackupRoot(FileStore directory) {
    this.directory = directory;
    Map<String, List<String>> namesById = new LinkedHashMap<>();
    for (FileStore.Entry entry : directory.list("")) {
      Matcher name = TABLE_DIRECTORY.matcher(entry.name());
      if (entry.isDirectory() && name.matches()) {
        namesById.computeIfAbsent(name.group(1), id -> new ArrayList<>()).add(entry.name());
      }
    }
    namesById.forEach((id, names) -> tables.put(id, new TableBackups(directory, id, names)));
  }

  public String path() {
    return directory.describe("");
  }

  /** The backups of the table with this id; there may be none. */
  public TableBackups table(String tableId) {
    return tables.getOrDefault(tableId, new TableBackups(directory, tableId, List.of()));
  }

  /** The tables that have ever had a name that passes the test. */
  public List<TableBackups> named(Predicate<TableName> test) {
    return tables.values().stream().filter(table -> table.names().stream().anyMatch(test)).toList();
  }

  /** Whether some table has had exactly that name, so that the argument is no glob. */
  public boolean isGlob(TablePattern argument) {
    return argument.hasWildcards() && named(argument::is).isEmpty();
  }

  /** The tables that an argument stands for, or an error if there are none. */
  public List<TableBackups> find(TablePattern argument) {
    List<TableBackups> found = named(isGlob(argument) ? argument::matches : argument::is);
    if (found.isEmpty()) {
      throw noSuchTable(argument);
    }
    return found;
  }

  private InvalidInputException noSuchTable(TablePattern argument) {
    List<String> names =
        tables.values().stream()
            .flatMap(table -> table.names().stream())
            .map(BackupNames::spell)
            .distinct()
            .sorted()
            .toList();
    if (names.isEmpty()) {
      return new InvalidInputException(
          "%s holds no backups. Give the --rootPath that the backup job was given: it holds a directory for each table."
              .formatted(path()));
    }
    return new InvalidInputException(
        "%s holds no backup of '%s'. It has: %s%s."
            .formatted(
                path(),
                argument,
                names.stream().limit(10).collect(Collectors.joining(", ")),
                names.size() > 10 ? " and more; see 'nyala backup list'" : ""));
  }
}
