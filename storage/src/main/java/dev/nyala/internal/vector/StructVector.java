package dev.nyala.internal.vector;

/** Structs. Each field holds one value per row, and a null under a null struct. */
public final class StructVector extends Vector {
  private final Vector[] fields;

  StructVector(Vector... fields) {
    this.fields = fields;
  }

  public int fieldCount() {
    return fields.length;
  }

  public Vector field(int index) {
    return fields[index];
  }

  /** Adds rows whose values the caller appends to every field, before or after. */
  public void addRows(int count) {
    size += count;
  }

  @Override
  public void clear() {
    super.clear();
    for (Vector field : fields) {
      field.clear();
    }
  }

  @Override
  public long byteSize(int from, int to) {
    long bytes = 0;
    for (Vector field : fields) {
      bytes += field.byteSize(from, to);
    }
    return bytes;
  }

  @Override
  void appendPlaceholder() {
    for (Vector field : fields) {
      field.appendNull();
    }
    size++;
  }

  @Override
  void copyRange(Vector source, int from, int count) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].appendRange(((StructVector) source).fields[i], from, count);
    }
    size += count;
  }

  @Override
  void copyRows(Vector source, int[] rows, int from, int to) {
    for (int i = 0; i < fields.length; i++) {
      fields[i].appendRows(((StructVector) source).fields[i], rows, from, to);
    }
    size += to - from;
  }

  @Override
  void copyMixed(Vector[] sources, int[] which, int[] rows, int from, int to) {
    Vector[] field = new Vector[sources.length];
    for (int i = 0; i < fields.length; i++) {
      for (int source = 0; source < field.length; source++) {
        field[source] = ((StructVector) sources[source]).fields[i];
      }
      fields[i].appendMixed(field, which, rows, from, to);
    }
    size += to - from;
  }
}
