package dev.nyala.backup.take;

import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.ManifestJson;
import dev.nyala.backup.format.PartFile;
import dev.nyala.backup.format.Point;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.NotWrittenException;
import dev.nyala.schema.Column;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One attempt to fill a backup's directory. Rivals and the remains of killed jobs may share the
 * directory: every file names its attempt, and the attempt that creates the manifest wins.
 */
final class Attempt {
  private final String id = Ids.random();
  private final Supplier<Point> listing;
  private final FileStore directory;

  /** The supplier lists the directory afresh each time. */
  Attempt(Supplier<Point> listing) {
    this.listing = listing;
    this.directory = listing.get().directory();
  }

  FileStore directory() {
    return directory;
  }

  PartWriter.Target begin(List<Column> columns, List<Integer> keyIds) {
    directory.overwrite(Point.UNFINISHED + id, new byte[0]);
    return new PartWriter.Target(directory, id, columns, keyIds);
  }

  /**
   * Fails if a clean has taken any of the files, as it does from a backup that is older than its
   * cut-off. A rival that has won takes them too, which {@link #complete} finds out.
   */
  void checkStillThere(List<PartFile> files) {
    Point now = listing.get();
    boolean whole =
        now.has(Point.UNFINISHED + id) && files.stream().allMatch(file -> now.has(file.name()));
    if (!whole && !directory.exists(Manifest.FILE)) {
      throw removedMeanwhile(now);
    }
  }

  static NyalaException removedMeanwhile(Point point) {
    return new NyalaException(
        "%s was removed while the backup ran. Run it again, with no 'nyala backup clean' at the same time."
            .formatted(point.path()));
  }

  /**
   * Returns false if a rival won. If this throws, the manifest may exist, so the files must stay.
   */
  boolean complete(Manifest manifest) {
    Set<String> wanted = manifest.files().stream().map(PartFile::name).collect(Collectors.toSet());
    delete(name -> PartFile.isDataFile(name) && name.contains(id) && !wanted.contains(name));
    byte[] json = ManifestJson.write(manifest);
    Predicate<String> leftOver =
        name ->
            (PartFile.isDataFile(name) && !wanted.contains(name))
                || name.startsWith(Point.UNFINISHED);
    boolean won;
    try {
      won = directory.createIfAbsent(Manifest.FILE, json);
    } catch (NotWrittenException noAtomicCreate) {
      // A rival's manifest may yet replace this one, so its files must stay.
      leftOver = leftOver.and(name -> name.contains(id));
      won = !directory.exists(Manifest.FILE);
      if (won) {
        directory.overwrite(Manifest.FILE, json);
      }
    }
    if (won) {
      delete(leftOver);
    } else {
      removeOwnFiles();
    }
    return won;
  }

  void abandon(Exception cause) {
    try {
      removeOwnFiles();
    } catch (NyalaException e) {
      cause.addSuppressed(e);
    }
  }

  /** The mark stays in a directory with no manifest: a cancelled task may yet add a file to it. */
  private void removeOwnFiles() {
    delete(name -> PartFile.isDataFile(name) && name.contains(id));
    if (directory.exists(Manifest.FILE)) {
      directory.delete(Point.UNFINISHED + id);
    }
  }

  private void delete(Predicate<String> unwanted) {
    listing.get().sizes().keySet().stream().filter(unwanted).forEach(directory::delete);
  }
}
