package dev.nyala.spark.stream;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nyala.error.InvalidInputException;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.jspecify.annotations.Nullable;

/**
 * How far a stream has read: all changes up to version {@code from}, and the first {@code done}
 * rows of the {@link Step} from there to version {@code to}.
 */
final class StreamPosition extends Offset {
  /** The {@code from} of the step that reads the whole table. */
  static final long NOTHING = -1;

  private static final int FORMAT = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  final String tableId;
  final long from;
  final long to;
  final long done;

  StreamPosition(String tableId, long from, long to, long done) {
    this.tableId = tableId;
    this.from = from;
    this.to = to;
    this.done = done;
  }

  /** Between two steps. */
  static StreamPosition at(String tableId, long version) {
    return new StreamPosition(tableId, version, version, 0);
  }

  boolean isInsideStep() {
    return from != to;
  }

  @Override
  public String json() {
    return JSON.createObjectNode()
        .put("format", FORMAT)
        .put("table", tableId)
        .put("from", from)
        .put("to", to)
        .put("done", done)
        .toString();
  }

  static StreamPosition parse(String json) {
    try {
      JsonNode node = JSON.readTree(json);
      if (node.path("format").asInt() == FORMAT) {
        return new StreamPosition(
            node.required("table").asText(),
            node.required("from").asLong(),
            node.required("to").asLong(),
            node.required("done").asLong());
      }
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw foreign(json, e);
    }
    throw foreign(json, null);
  }

  private static InvalidInputException foreign(String json, @Nullable Exception cause) {
    return new InvalidInputException(
        "The checkpoint holds the offset %s, which this version of Nyala did not write. Use a new checkpointLocation."
            .formatted(json),
        cause);
  }
}
