package dev.nyala.backup.format;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.task.Task;
import dev.nyala.internal.task.TaskRunner;
import java.util.List;
import java.util.function.Predicate;

/** Checks whole files of backups against their manifests, in parallel. */
public final class Checksums {
  private Checksums() {}

  /** Fails at a chosen file that does not match. */
  public static void verify(List<Point> points, Predicate<PartFile> chosen, TaskRunner runner) {
    List<Check> checks =
        points.stream()
            .flatMap(
                point ->
                    point.manifest().files().stream()
                        .filter(chosen)
                        .map(file -> new Check(point.directory(), file)))
            .toList();
    // The file that stands for an empty backup is not worth a job on a cluster.
    boolean trivial = checks.stream().allMatch(check -> check.file().rows() == 0);
    (trivial ? TaskRunner.LOCAL : runner).run("Check of backup files", checks);
  }

  private record Check(FileStore directory, PartFile file) implements Task<Boolean> {
    @Override
    public Boolean call() {
      file.verify(directory);
      return true;
    }

    @Override
    public long bytes() {
      return file.bytes();
    }
  }
}
