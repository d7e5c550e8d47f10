package dev.nyala.schema;

/** The most that a table takes. None is below Kudu's. */
public final class Limits {
  /** The bytes of an encoded primary key. */
  public static final int KEY_BYTES = 16 << 10;

  /** The bytes of one text or binary value, or of all that one nested value holds. */
  public static final int CELL_BYTES = 16 << 20;

  public static final int COLUMNS = 2_000;
  public static final int TABLETS = 1_000_000;

  /** How deep arrays, maps and structs may lie within each other. */
  public static final int NESTING = 32;

  /** The characters of a namespace's, table's or column's name. */
  public static final int NAME_LENGTH = 1_024;

  /** The characters of a comment, an owner or a property's value. */
  public static final int TEXT_LENGTH = 65_536;

  private Limits() {}
}
