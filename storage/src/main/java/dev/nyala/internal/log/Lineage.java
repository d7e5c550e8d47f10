package dev.nyala.internal.log;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;

/**
 * The ids of a run of consecutive commits, newest first, as one array of 16 bytes each. They tie a
 * commit to its parent, and tell a writer whether it won even when its commit file is gone.
 */
final class Lineage {
  static final int ID_BYTES = 16;
  static final int MAX_IDS = 256;
  static final Lineage NONE = new Lineage(new byte[0]);

  private final byte[] ids;

  Lineage(byte[] ids) {
    this.ids = ids;
  }

  static byte[] toBytes(String id) {
    UUID uuid = UUID.fromString(id);
    return ByteBuffer.allocate(ID_BYTES)
        .putLong(uuid.getMostSignificantBits())
        .putLong(uuid.getLeastSignificantBits())
        .array();
  }

  /** The id so many commits before the newest, if the run reaches back that far. */
  Optional<String> id(long back) {
    if (back < 0 || back >= ids.length / ID_BYTES) {
      return Optional.empty();
    }
    ByteBuffer id = ByteBuffer.wrap(ids, (int) back * ID_BYTES, ID_BYTES);
    return Optional.of(new UUID(id.getLong(), id.getLong()).toString());
  }

  Lineage followedBy(String id) {
    int kept = Math.min(ids.length, (MAX_IDS - 1) * ID_BYTES);
    return new Lineage(
        ByteBuffer.allocate(ID_BYTES + kept).put(toBytes(id)).put(ids, 0, kept).array());
  }

  /** The newest commit and its parent. */
  Lineage lastTwo() {
    return new Lineage(Arrays.copyOf(ids, Math.min(ids.length, 2 * ID_BYTES)));
  }

  ByteBuffer bytes() {
    return ByteBuffer.wrap(ids);
  }
}
