package dev.nyala.internal.log;

import dev.nyala.error.DamagedFileException;
import dev.nyala.error.NyalaException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Turns log entries into files and back. Thread-safe. */
final class EntryCodec {
  private static final Map<Schema, EntryCodec> BY_ACTION_SCHEMA = new ConcurrentHashMap<>();

  private final Schema schema;
  private final String schemaJson;
  private final GenericData data = new GenericData();
  private final Map<String, GenericDatumReader<GenericRecord>> readersByWriterSchema =
      new ConcurrentHashMap<>();

  private EntryCodec(Schema action) {
    schema =
        SchemaBuilder.record("dev.nyala.log.Entry")
            .fields()
            .requiredLong("version")
            .requiredBytes("lineage")
            .requiredLong("timeMillis")
            .requiredString("operation")
            .name("summary")
            .type(Schema.createMap(Schema.create(Schema.Type.STRING)))
            .noDefault()
            .name("actions")
            .type(Schema.createArray(action))
            .noDefault()
            .endRecord();
    schemaJson = schema.toString();
    data.setFastReaderEnabled(false);
    readersByWriterSchema.put(schemaJson, new GenericDatumReader<>(schema, schema, data));
  }

  static EntryCodec of(Schema action) {
    return BY_ACTION_SCHEMA.computeIfAbsent(action, EntryCodec::new);
  }

  byte[] encode(LogEntry entry) {
    GenericRecord record = new GenericData.Record(schema);
    record.put("version", entry.info().version());
    record.put("lineage", entry.lineage().bytes());
    record.put("timeMillis", entry.info().timeMillis());
    record.put("operation", entry.info().operation());
    record.put("summary", entry.info().summary());
    record.put("actions", entry.actions());
    try {
      ByteArrayOutputStream datum = new ByteArrayOutputStream();
      BinaryEncoder out = EncoderFactory.get().binaryEncoder(datum, null);
      new GenericDatumWriter<GenericRecord>(schema, data).write(record, out);
      out.flush();
      return new AvroContainer(schemaJson, Lineage.toBytes(entry.info().id()), datum.toByteArray())
          .toBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the file of a version; its name is for messages. */
  LogEntry decode(byte[] bytes, long version, String file) {
    GenericRecord record = read(AvroContainer.parse(bytes, file), file);
    if (!record.get("version").equals(version)) {
      throw new DamagedFileException(file, "holds version " + record.get("version"), null);
    }
    Lineage lineage = new Lineage(((ByteBuffer) record.get("lineage")).array());
    Map<String, String> summary = new TreeMap<>();
    ((Map<?, ?>) record.get("summary"))
        .forEach((name, value) -> summary.put(name.toString(), value.toString()));
    CommitInfo info =
        new CommitInfo(
            version,
            lineage.id(0).orElseThrow(),
            (Long) record.get("timeMillis"),
            record.get("operation").toString(),
            summary);
    return new LogEntry(
        info,
        lineage,
        ((List<?>) record.get("actions")).stream().map(GenericRecord.class::cast).toList());
  }

  private GenericRecord read(AvroContainer container, String file) {
    try {
      return readersByWriterSchema
          .computeIfAbsent(
              container.schema(),
              json -> new GenericDatumReader<>(new Schema.Parser().parse(json), schema, data))
          .read(null, DecoderFactory.get().binaryDecoder(container.datum(), null));
    } catch (IOException | AvroRuntimeException e) {
      // The checksum held, so the file is as its writer meant it.
      throw new NyalaException(
          "File %s holds an action that this release of Nyala does not know. Upgrade Nyala."
              .formatted(file),
          e);
    }
  }
}
