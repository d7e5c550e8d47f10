package dev.nyala.spark.aggregate;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Numbers the distinct values of some columns, from 0 in order of appearance. */
final class Groups {
  /** One bit of a long tells whether each column is null. */
  static final int MAX_COLUMNS = Long.SIZE;

  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private final int[] places;
  private final Batch keys;
  private final Runs runs = new Runs();
  private final DictionaryGroups byDictionary = new DictionaryGroups();
  private final ValueCodes[] coders;

  /** For each row of the batch, a code per column and then the null bits. */
  private final long[][] codes;

  /** The same for each group. */
  private final long[][] groupCodes;

  /** Open addressing: a group's number plus one, or zero. */
  private int[] slots = new int[256];

  private int[] groupOfRow = new int[0];
  private int compared;

  Groups(List<Term.Input> columns) {
    places = columns.stream().mapToInt(Term.Input::place).toArray();
    keys =
        new Batch(
            columns.stream().map(column -> Vector.of(column.type(), 0)).toArray(Vector[]::new),
            places.length == 0 ? 1 : 0);
    coders = columns.stream().map(column -> new ValueCodes()).toArray(ValueCodes[]::new);
    codes = new long[places.length + 1][0];
    groupCodes = new long[places.length + 1][slots.length];
    compared = places.length;
  }

  /** Each group's values. With no columns there is always one group. */
  Batch keys() {
    return keys;
  }

  /** The batch's rows by group, valid until the next call. */
  Runs assign(Batch batch) {
    if (places.length == 0) {
      runs.ofOneGroup(batch.size());
      return runs;
    }
    if (groupOfRow.length < batch.size()) {
      groupOfRow = new int[batch.size()];
      codes[places.length] = new long[batch.size()];
    }
    Batch values = batch.select(places);
    if (!byDictionary.recall(values, groupOfRow)) {
      encode(values);
      for (int row = 0; row < values.size(); row++) {
        groupOfRow[row] = find(values, row);
      }
      byDictionary.learn(groupOfRow, values.size());
    }
    runs.of(groupOfRow, values.size(), keys.size());
    return runs;
  }

  private void encode(Batch values) {
    long[] nullBits = codes[places.length];
    Arrays.fill(nullBits, 0);
    for (int column = 0; column < places.length; column++) {
      Vector vector = values.vector(column);
      codes[column] = coders[column].of(vector);
      for (int row = 0; vector.hasNulls() && row < values.size(); row++) {
        if (vector.isNull(row)) {
          nullBits[row] |= 1L << column;
          compared = codes.length;
        }
      }
    }
  }

  private int find(Batch values, int row) {
    for (int slot = home(codes, row); ; slot = (slot + 1) & (slots.length - 1)) {
      int group = slots[slot] - 1;
      if (group < 0) {
        return add(values, row, slot);
      }
      long difference = 0;
      for (int column = 0; column < compared; column++) {
        difference |= groupCodes[column][group] ^ codes[column][row];
      }
      if (difference == 0) {
        return group;
      }
    }
  }

  private int home(long[][] columns, int row) {
    long hash = 0;
    for (int column = 0; column < places.length; column++) {
      hash = (Long.rotateLeft(hash, 23) ^ columns[column][row]) * SPREAD;
    }
    return (int) (hash >>> (Long.numberOfLeadingZeros(slots.length) + 1));
  }

  private int add(Batch values, int row, int slot) {
    int group = keys.size();
    keys.appendRange(values, row, 1);
    for (int column = 0; column < codes.length; column++) {
      groupCodes[column][group] = codes[column][row];
    }
    slots[slot] = group + 1;
    if (2 * keys.size() > slots.length) {
      grow();
    }
    return group;
  }

  private void grow() {
    slots = new int[2 * slots.length];
    Arrays.setAll(groupCodes, column -> Arrays.copyOf(groupCodes[column], slots.length / 2 + 1));
    for (int group = 0; group < keys.size(); group++) {
      int slot = home(groupCodes, group);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = group + 1;
    }
  }
}
