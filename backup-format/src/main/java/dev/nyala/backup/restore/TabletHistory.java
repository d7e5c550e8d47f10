package dev.nyala.backup.restore;

import dev.nyala.backup.format.Chain;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.format.PartFile;
import dev.nyala.internal.definition.Layout;
import dev.nyala.internal.definition.TabletId;
import dev.nyala.internal.io.FileStore;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a stretch of a chain holds for one tablet of its last backup.
 *
 * @param rows the files of the backup that stored the tablet in full; none if that is before the
 *     stretch
 * @param changes the files of later backups, newest first
 */
record TabletHistory(TabletId id, List<StoredPart> rows, List<StoredPart> changes)
    implements Serializable {
  /** The tablets for which the backups from that place on hold any rows. */
  static List<TabletHistory> of(Chain chain, int from) {
    List<Manifest> manifests = chain.manifests();
    Map<Long, Integer> births = births(manifests);
    Map<TabletId, TabletHistory> tablets = new TreeMap<>();
    for (int i = manifests.size() - 1; i >= from; i--) {
      FileStore directory = chain.points().get(i).directory();
      for (PartFile file : manifests.get(i).files()) {
        int birth = births.getOrDefault(file.tablet().rangeId(), Integer.MAX_VALUE);
        if (birth <= i && file.rows() > 0) {
          TabletHistory tablet =
              tablets.computeIfAbsent(
                  file.tablet(), id -> new TabletHistory(id, new ArrayList<>(), new ArrayList<>()));
          (birth == i ? tablet.rows : tablet.changes)
              .add(new StoredPart(directory, file, manifests.get(i).schema()));
        }
      }
    }
    return List.copyOf(tablets.values());
  }

  /**
   * For each range of the last backup, the place of the backup since which it has been there
   * without a break. A rollback can bring a dropped range back, and it is then stored in full
   * again.
   */
  static Map<Long, Integer> births(List<Manifest> manifests) {
    Map<Long, Integer> births = new HashMap<>();
    for (Layout.Entry range : manifests.get(manifests.size() - 1).shape().layout().entries()) {
      int birth = manifests.size() - 1;
      while (birth > 0 && manifests.get(birth - 1).shape().layout().find(range.id()).isPresent()) {
        birth--;
      }
      births.put(range.id(), birth);
    }
    return births;
  }

  /** Every file, newest first. */
  List<StoredPart> parts() {
    return Stream.concat(changes.stream(), rows.stream()).toList();
  }
}
