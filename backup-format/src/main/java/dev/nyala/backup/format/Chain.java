package dev.nyala.backup.format;

import java.util.List;

/** A full backup and the incrementals that lead from it to one restore point, oldest first. */
public record Chain(String tableId, List<Point> points) {
  public Point last() {
    return points.get(points.size() - 1);
  }

  /** Whether every backup has Nyala's manifest. Otherwise it is read as Kudu's. */
  public boolean hasManifests() {
    return points.stream().allMatch(point -> point.has(Manifest.FILE));
  }

  public List<Manifest> manifests() {
    return points.stream().map(Point::manifest).toList();
  }

  /** The place of the backup with that time, or -1. */
  public int indexOf(long toMs) {
    return points.stream().map(Point::toMs).toList().indexOf(toMs);
  }

  /** The chain of the backups before that place. */
  public Chain before(int index) {
    return new Chain(tableId, points.subList(0, index));
  }

  public void checkSizes() {
    points.forEach(Point::checkSizes);
  }

  /** The size of the data files from the backup at that place on. */
  public long bytesFrom(int index) {
    return points.stream().skip(index).mapToLong(Point::bytes).sum();
  }
}
