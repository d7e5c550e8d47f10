package dev.nyala.internal.catalog;

import dev.nyala.error.TableExistsException;
import dev.nyala.schema.TableName;

/**
 * What the catalog knows of a table. Every table directory has a listing from before its first file
 * until after its last.
 *
 * @param name the name that it has, had or is meant to get
 * @param changedIn the catalog version that last changed the listing
 * @param expiresMillis when a table that holds no name may be removed
 */
public record Listing(String id, TableName name, Stage stage, long changedIn, long expiresMillis) {
  /** Where a table is in its life. */
  public enum Stage {
    /** Being built, and invisible. */
    UNNAMED,
    LIVE,
    /** Being dropped or undropped. It holds its name, and exists unless its log has a tombstone. */
    UNSETTLED,
    DROPPED,
    /** Its files are being deleted. There is no way back. */
    PURGING,
    /** Deleted, and listed a while longer for the files of writers that had not yet noticed. */
    PURGED
  }

  public boolean holdsName() {
    return stage == Stage.LIVE || stage == Stage.UNSETTLED;
  }

  /** Fails if this table stands in the way of another that wants its name. */
  public void checkHoldsNoName() {
    if (holdsName()) {
      throw new TableExistsException(
          "Table '%s' already exists. Choose another name, or drop that table first."
              .formatted(name));
    }
  }
}
