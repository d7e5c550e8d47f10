package dev.nyala.spark.session;

import java.io.Serializable;
import java.util.Objects;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.util.Utils;

/**
 * Carries a value in Java's serialised form, whichever serialiser the job has: Kryo does not honour
 * the way in which storage's tasks and results write themselves.
 */
public final class Packed<T extends Serializable> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final byte[] bytes;

  public Packed(T value) {
    this.bytes = SerializationUtils.serialize(value);
  }

  public T value() {
    return Utils.deserialize(bytes, widestLoader());
  }

  /** Where the connector is installed with Spark, only the job's loader has the job's tasks. */
  private static ClassLoader widestLoader() {
    ClassLoader own = Objects.requireNonNull(Packed.class.getClassLoader());
    ClassLoader job = Thread.currentThread().getContextClassLoader();
    try {
      return job != null && Class.forName(Packed.class.getName(), false, job) == Packed.class
          ? job
          : own;
    } catch (ClassNotFoundException e) {
      return own;
    }
  }
}
