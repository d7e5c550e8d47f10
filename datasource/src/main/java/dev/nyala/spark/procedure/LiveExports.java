package dev.nyala.spark.procedure;

import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.Range;
import dev.nyala.schema.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Notes the bounds of exported ranges that are still in their table. A split or merge gives their
 * rows a new range, whose export would stand beside the old one and double them.
 *
 * @param prefix begins the name of each of the table's exported files
 */
record LiveExports(FileSystem files, Path root, String prefix) {
  private static final HexFormat HEX = HexFormat.of();

  void add(List<Layout.Entry> ranges) throws IOException {
    for (Layout.Entry entry : ranges) {
      String bounds =
          HEX.formatHex(entry.range().lower().toArray())
              + ","
              + HEX.formatHex(entry.range().upper().toArray());
      try (OutputStream out = files.create(note(entry))) {
        out.write(bounds.getBytes(StandardCharsets.US_ASCII));
      }
    }
  }

  void remove(List<Layout.Entry> ranges) throws IOException {
    for (Layout.Entry entry : ranges) {
      files.delete(note(entry), false);
    }
  }

  /** Only the user knows whether the older files hold rows that the table has since lost. */
  void checkNoneOverlaps(List<Layout.Entry> ranges) throws IOException {
    if (!files.exists(root)) {
      return;
    }
    Set<Path> own = ranges.stream().map(this::note).collect(Collectors.toSet());
    for (FileStatus file :
        files.listStatus(root, path -> path.getName().startsWith("_" + prefix))) {
      Path note = file.getPath();
      if (!own.contains(note)) {
        Range exported = read(note);
        if (ranges.stream().anyMatch(entry -> entry.range().overlaps(exported))) {
          throw new InvalidInputException(
              ("%s holds an export of the same keys from before their ranges changed, so rows could appear twice. Remove %s"
                      + " and the files %s-*, or export to another directory.")
                  .formatted(root, note.getName(), note.getName().substring(1)));
        }
      }
    }
  }

  /** Readers of the tree skip names that begin with an underscore. */
  private Path note(Layout.Entry range) {
    return new Path(root, "_" + prefix + range.id());
  }

  private Range read(Path note) throws IOException {
    try (InputStream in = files.open(note)) {
      String bounds = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
      int comma = bounds.indexOf(',');
      // A note that a crash left empty may stand for any keys.
      return comma < 0
          ? new Range(Bytes.EMPTY, Bytes.EMPTY, List.of())
          : new Range(
              Bytes.of(HEX.parseHex(bounds, 0, comma)),
              Bytes.of(HEX.parseHex(bounds, comma + 1, bounds.length())),
              List.of());
    }
  }
}
