package dev.nyala.internal.io;

import java.io.Serializable;

/**
 * Where a replicating file system should put a file. Others ignore it.
 *
 * @param group files of one non-empty group go to the same hosts
 * @param replicas the number of copies, or 0 for the file system's default
 */
public record Placement(String group, int replicas) implements Serializable {
  public static final Placement ANYWHERE = new Placement("", 0);
}
