package dev.nyala.internal.write;

import dev.nyala.schema.Column;
import dev.nyala.schema.Operation;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Applies one key's staged rows, in order, to its stored row. This is what every operation means.
 * The outcome is a stack of layers, each of which sets some columns. Reused from key to key.
 */
final class Fold {
  /** Hears what became of each staged row. */
  interface Listener {
    Tally tally(int entry);

    void refuse(int entry, Refusal reason, @Nullable Column column);

    /** Whether an update that sets nothing is harmless, because its nulls were ignored. */
    boolean ignoresNull(int entry);
  }

  private final StagedKeys staged;
  private final Listener listener;
  private final boolean isStatement;
  private int[] entries = new int[4];
  private Fields[] fields = new Fields[4];
  private int layers;
  private boolean exists;
  private boolean changed;
  private boolean overStored;

  /**
   * @param isStatement whether the rows are those of an UPDATE, DELETE or MERGE: deletes apply
   *     first, a key is written once, and immutable columns are compared by value later
   */
  Fold(StagedKeys staged, Listener listener, boolean isStatement) {
    this.staged = staged;
    this.listener = listener;
    this.isStatement = isStatement;
  }

  void run(int fromEntry, int toEntry, boolean isStored) {
    exists = isStored;
    overStored = isStored;
    changed = false;
    layers = 0;
    for (int entry = fromEntry; isStatement && entry < toEntry; entry++) {
      if (staged.operation(entry).isDelete()) {
        delete(entry);
        // A MERGE that only deletes may match a row several times.
        break;
      }
    }
    for (int entry = fromEntry; entry < toEntry; entry++) {
      if (staged.operation(entry).isDelete()) {
        if (!isStatement) {
          delete(entry);
        }
      } else if (isStatement && layers > 0) {
        listener.refuse(entry, Refusal.WRITTEN_TWICE, null);
      } else if (exists) {
        update(entry);
      } else {
        insert(entry);
      }
    }
  }

  private void delete(int entry) {
    if (!exists) {
      skipOrRefuse(entry, Refusal.NOT_FOUND);
      return;
    }
    exists = false;
    overStored = false;
    changed = true;
    layers = 0;
    listener.tally(entry).deleted++;
  }

  private void insert(int entry) {
    Fields given = staged.fields(entry);
    if (staged.operation(entry).isUpdate()) {
      skipOrRefuse(entry, Refusal.NOT_FOUND);
    } else if (given.missing() != null) {
      listener.refuse(entry, Refusal.MISSING_VALUE, given.missing());
    } else {
      push(entry, given);
      listener.tally(entry).inserted++;
    }
  }

  private void update(int entry) {
    Operation operation = staged.operation(entry);
    Fields given = staged.fields(entry);
    Fields applied = isStatement ? given : Objects.requireNonNullElse(given.mutable(), given);
    if (operation.isInsert()) {
      skipOrRefuse(entry, Refusal.DUPLICATE);
    } else if (given.immutable() != null && !operation.ignores() && !isStatement) {
      listener.refuse(entry, Refusal.IMMUTABLE, given.immutable());
    } else if (operation.isUpdate()
        && !applied.setsValue()
        && !isStatement
        && !listener.ignoresNull(entry)) {
      listener.refuse(entry, Refusal.NO_FIELDS, null);
    } else {
      push(entry, applied);
      listener.tally(entry).updated++;
    }
  }

  private void skipOrRefuse(int entry, Refusal reason) {
    if (staged.operation(entry).ignores()) {
      listener.tally(entry).skipped++;
    } else {
      listener.refuse(entry, reason, null);
    }
  }

  private void push(int entry, Fields set) {
    while (layers > 0 && set.covers(fields[layers - 1])) {
      layers--;
    }
    if (layers == entries.length) {
      entries = Arrays.copyOf(entries, 2 * layers);
      fields = Arrays.copyOf(fields, 2 * layers);
    }
    entries[layers] = entry;
    fields[layers++] = set;
    exists = true;
    changed = true;
  }

  /** Whether the stored row, if there is one, must go. */
  boolean changed() {
    return changed;
  }

  /** Whether what no layer sets comes from the stored row, rather than from the defaults. */
  boolean isOverStored() {
    return overStored;
  }

  /** None if the key ends with no new row. The last is on top. */
  int layers() {
    return layers;
  }

  int entry(int layer) {
    return entries[layer];
  }

  Fields fields(int layer) {
    return fields[layer];
  }
}
