package dev.nyala.internal.task;

import java.io.Serializable;
import java.util.List;

/** Work on one tablet, which may run in another process and more than once. */
public interface Task<R extends Serializable> extends Serializable {
  R call();

  /** About how many stored bytes it goes through, if that is known. Small tasks may be bundled. */
  default long bytes() {
    return Long.MAX_VALUE;
  }

  /** The hosts that hold what the task reads, best first. */
  default List<String> preferredHosts() {
    return List.of();
  }
}
