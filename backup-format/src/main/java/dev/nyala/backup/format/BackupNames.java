package dev.nyala.backup.format;

import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** How tables are spelt in a backup root: as Kudu spells them, so that its tools find them. */
public final class BackupNames {
  /** File systems allow 255 bytes, and Hadoop's checksum files add five. */
  private static final int MAX_DIRECTORY = 250;

  /** Ends a directory name that was cut short. URL encoding never yields it. */
  static final String CUT = "~";

  private BackupNames() {}

  /** The id in a directory's name, which ends at the first dash. */
  public static String tableId(StoredTable table) {
    return table.id().replace("-", "");
  }

  /** The shortest text that {@link TableName#parse} turns into the name. */
  public static String spell(TableName name) {
    return name.namespace().equals(TableName.DEFAULT_NAMESPACE) && !name.table().contains(".")
        ? name.table()
        : name.toString();
  }

  static String directory(String tableId, String tableName) {
    String whole = tableId + "-" + URLEncoder.encode(tableName, StandardCharsets.UTF_8);
    return whole.length() <= MAX_DIRECTORY ? whole : whole.substring(0, MAX_DIRECTORY - 1) + CUT;
  }

  /** Whether the directory's name holds all of the table's. */
  public static boolean fitsDirectory(String tableId, String tableName) {
    return !directory(tableId, tableName).endsWith(CUT);
  }
}
