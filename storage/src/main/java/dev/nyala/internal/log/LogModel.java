package dev.nyala.internal.log;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/** What a log's actions mean. States are immutable. */
public interface LogModel<S> {
  /** The Avro schema of one action, usually a union of records. */
  Schema actionSchema();

  /** The state before the first commit. */
  S empty();

  S apply(S state, CommitInfo commit, List<GenericRecord> actions);

  /** The actions that make this state out of the empty one. */
  List<GenericRecord> checkpoint(S state);

  /** Parses a schema that lies beside a class. */
  static Schema loadSchema(Class<?> neighbour, String resource) {
    try (InputStream declaration = neighbour.getResourceAsStream(resource)) {
      return new Schema.Parser().parse(declaration);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
