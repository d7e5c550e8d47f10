package dev.nyala.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.ValueJson;
import dev.nyala.internal.vector.Values;
import dev.nyala.schema.Column;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;

/** Rows as text, a line each: CSV, or JSON objects. */
record RowLines(List<Column> columns, boolean json) {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** What comes before the first row. */
  String header() {
    return json
        ? ""
        : columns.stream()
            .map(column -> quoted(column.name()))
            .collect(Collectors.joining(",", "", System.lineSeparator()));
  }

  String of(Batch batch) {
    return json ? asJson(batch) : asCsv(batch);
  }

  /** A null is an empty cell, and empty text is two quotes. */
  private String asCsv(Batch batch) {
    StringBuilder lines = new StringBuilder();
    for (int row = 0; row < batch.size(); row++) {
      for (int i = 0; i < columns.size(); i++) {
        JsonNode value = value(batch, i, row);
        lines.append(i > 0 ? "," : "");
        if (!value.isNull()) {
          lines.append(quoted(value.isContainerNode() ? value.toString() : value.asText()));
        }
      }
      lines.append(System.lineSeparator());
    }
    return lines.toString();
  }

  private String asJson(Batch batch) {
    StringWriter lines = new StringWriter();
    SerializerProvider serializers = MAPPER.getSerializerProviderInstance();
    try (JsonGenerator out = MAPPER.createGenerator(lines).setRootValueSeparator(null)) {
      for (int row = 0; row < batch.size(); row++) {
        out.writeStartObject();
        for (int i = 0; i < columns.size(); i++) {
          out.writeFieldName(columns.get(i).name());
          value(batch, i, row).serialize(out, serializers);
        }
        out.writeEndObject();
        out.writeRaw(System.lineSeparator());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines.toString();
  }

  private JsonNode value(Batch batch, int column, int row) {
    return ValueJson.write(Values.get(batch.vector(column), columns.get(column).type(), row));
  }

  private static String quoted(String text) {
    boolean plain = !text.isEmpty();
    for (int i = 0; plain && i < text.length(); i++) {
      char c = text.charAt(i);
      plain = c != ',' && c != '"' && c != '\n' && c != '\r';
    }
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
