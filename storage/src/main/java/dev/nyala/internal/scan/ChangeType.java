package dev.nyala.internal.scan;

/** How a row differs between two versions. */
public enum ChangeType {
  INSERT,
  UPDATE,
  DELETE
}
