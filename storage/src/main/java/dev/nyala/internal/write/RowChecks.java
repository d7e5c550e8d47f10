package dev.nyala.internal.write;

import dev.nyala.internal.key.KeyCodec;
import dev.nyala.internal.scan.Columns;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.internal.vector.ListVector;
import dev.nyala.internal.vector.LongVector;
import dev.nyala.internal.vector.StructVector;
import dev.nyala.internal.vector.Values;
import dev.nyala.internal.vector.Vector;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.Limits;
import dev.nyala.schema.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Brings incoming batches into a write's staged format, and finds rows that no table could take.
 */
final class RowChecks {
  /** Hears of each problem; a row may have several. */
  interface Listener {
    void refuse(Batch staged, int row, Refusal reason, String detail);
  }

  private final StagePlan plan;
  private final RowFormat format;
  private final Listener listener;
  private final int[] places;
  private final int idPlace;

  RowChecks(StagePlan plan, Listener listener) {
    this.plan = plan;
    this.format = plan.format;
    this.listener = listener;
    this.places = Columns.places(format.given(), plan.input.columns());
    this.idPlace = plan.shape.schema().autoIncrementing() ? format.keySize() - 1 : -1;
  }

  /** A view of the batch with the columns of {@link RowFormat#stored}. */
  Batch stage(Batch batch) {
    List<Vector> vectors = new ArrayList<>();
    for (int i = 0; i < places.length; i++) {
      vectors.add(
          places[i] >= 0 ? batch.vector(places[i]) : defaults(format.given().get(i), batch.size()));
    }
    if (format.operation() == null) {
      vectors.add(batch.vector(plan.input.columns().size()));
    }
    if (format.hasAbsent()) {
      vectors.add(absent(batch));
    }
    Vector[] array = vectors.toArray(Vector[]::new);
    Batch staged = new Batch(array, batch.size());
    if (idPlace >= 0) {
      array[idPlace] = checkedIds(staged);
    }
    for (int i = 0; i < places.length; i++) {
      checkNulls(staged, i);
      checkLengths(staged, i);
    }
    checkKeyLengths(staged);
    return staged;
  }

  Operation operation(Batch staged, int row) {
    Operation fixed = format.operation();
    return fixed != null ? fixed : RowFormat.operationAt(staged.vector(places.length), row);
  }

  private static Vector defaults(Column column, int rows) {
    Vector vector = Vector.of(column.type(), rows);
    for (int row = 0; row < rows; row++) {
      Values.append(vector, column.type(), column.defaultValue());
    }
    return vector;
  }

  /** Bit i of a row is set if it leaves out given column i. */
  private Vector absent(Batch batch) {
    BytesVector incoming =
        plan.input.hasAbsent() ? (BytesVector) batch.vector(batch.width() - 1) : null;
    BytesVector absent = new BytesVector(batch.size());
    byte[] bits = new byte[(places.length + 7) / 8];
    for (int row = 0; row < batch.size(); row++) {
      Arrays.fill(bits, (byte) 0);
      for (int i = format.keySize(); i < places.length; i++) {
        if ((incoming != null && isSet(incoming, row, places[i]))
            || (format.ignoresNull() && batch.vector(places[i]).isNull(row))) {
          bits[i / 8] |= (byte) (1 << (i % 8));
        }
      }
      absent.add(bits);
    }
    return absent;
  }

  static boolean isSet(BytesVector bits, int row, int bit) {
    return bit / 8 < bits.length(row)
        && (bits.data()[bits.start(row) + bit / 8] >> (bit % 8) & 1) == 1;
  }

  private Vector checkedIds(Batch staged) {
    LongVector given = (LongVector) staged.vector(idPlace);
    LongVector ids = new LongVector(staged.size());
    for (int row = 0; row < staged.size(); row++) {
      boolean isInsert = operation(staged, row).isInsert();
      if (given.isNull(row) && !isInsert) {
        listener.refuse(staged, row, Refusal.ID_MISSING, "");
      } else if (!given.isNull(row) && isInsert && !plan.input.takesIds()) {
        listener.refuse(staged, row, Refusal.ID_GIVEN, "");
      } else if (!given.isNull(row) && given.get(row) > RowFormat.PENDING_ID / 2) {
        listener.refuse(staged, row, Refusal.TOO_LONG, " (an id above 2^62)");
      }
      ids.add(given.isNull(row) ? RowFormat.PENDING_ID : given.get(row));
    }
    return ids;
  }

  private void checkNulls(Batch staged, int place) {
    Column column = format.given().get(place);
    Vector vector = staged.vector(place);
    if (column.nullable() || !vector.hasNulls()) {
      return;
    }
    for (int row = 0; row < staged.size(); row++) {
      if (vector.isNull(row) && matters(staged, row, place)) {
        listener.refuse(
            staged,
            row,
            place < format.keySize() ? Refusal.NULL_KEY : Refusal.NULL_VALUE,
            " (column '%s')".formatted(column.name()));
      }
    }
  }

  /** Whether the value is used: that of a delete or an absent column is not. */
  private boolean matters(Batch staged, int row, int place) {
    return place < format.keySize()
        || !(operation(staged, row).isDelete()
            || (format.hasAbsent()
                && isSet((BytesVector) staged.vector(staged.width() - 1), row, place)));
  }

  private void checkLengths(Batch staged, int place) {
    Column column = format.given().get(place);
    Vector vector = staged.vector(place);
    boolean hasVarchar = hasVarchar(column.type());
    if (vector.byteSize() <= Limits.CELL_BYTES && !hasVarchar) {
      return;
    }
    for (int row = 0; row < staged.size(); row++) {
      if (hasVarchar && !fitsVarchars(vector, column.type(), row) && matters(staged, row, place)) {
        listener.refuse(
            staged,
            row,
            Refusal.TOO_LONG,
            " (column '%s' is %s)".formatted(column.name(), column.type()));
      } else if (vector.byteSize(row, row + 1) - Integer.BYTES > Limits.CELL_BYTES) {
        listener.refuse(
            staged,
            row,
            Refusal.TOO_LONG,
            " (column '%s' takes at most %d bytes)".formatted(column.name(), Limits.CELL_BYTES));
      }
    }
  }

  private static boolean hasVarchar(ColumnType type) {
    return type instanceof ColumnType.Varchar
        || inner(type).stream().anyMatch(RowChecks::hasVarchar);
  }

  private static List<ColumnType> inner(ColumnType type) {
    if (type instanceof ColumnType.ArrayOf array) {
      return List.of(array.element());
    } else if (type instanceof ColumnType.MapOf map) {
      return List.of(Values.entryOf(map));
    }
    return type instanceof ColumnType.StructOf struct
        ? struct.fields().stream().map(ColumnType.Field::type).toList()
        : List.of();
  }

  private static boolean fitsVarchars(Vector vector, ColumnType type, int row) {
    if (type instanceof ColumnType.Varchar varchar) {
      BytesVector text = (BytesVector) vector;
      int characters = text.length(row);
      for (int i = 0; characters > varchar.length() && i < text.length(row); i++) {
        characters -= (text.data()[text.start(row) + i] & 0xC0) == 0x80 ? 1 : 0;
      }
      return characters <= varchar.length();
    }
    List<ColumnType> inner = inner(type);
    if (vector instanceof ListVector list) {
      return IntStream.range(list.start(row), list.start(row) + list.length(row))
          .allMatch(i -> fitsVarchars(list.elements(), inner.get(0), i));
    }
    return !(vector instanceof StructVector struct)
        || IntStream.range(0, inner.size())
            .allMatch(i -> fitsVarchars(struct.field(i), inner.get(i), row));
  }

  private void checkKeyLengths(Batch staged) {
    long longest = 0;
    for (int place = 0; place < format.keySize(); place++) {
      int length = Long.BYTES;
      for (int row = 0;
          staged.vector(place) instanceof BytesVector text && row < staged.size();
          row++) {
        length = Math.max(length, text.length(row));
      }
      // Escaping can double text.
      longest += 2L * length + 2;
    }
    if (longest > Limits.KEY_BYTES) {
      BytesVector keys = new BytesVector(staged.size());
      new KeyCodec(format.keyColumns())
          .encode(staged.select(IntStream.range(0, format.keySize()).toArray()), keys);
      for (int row = 0; row < staged.size(); row++) {
        if (keys.length(row) > Limits.KEY_BYTES) {
          listener.refuse(staged, row, Refusal.KEY_TOO_LONG, "");
        }
      }
    }
  }
}
