package dev.nyala.benchmarks;

import dev.nyala.client.Mutation;
import dev.nyala.client.Store;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.TableSpec;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Nyala's Java client, on its default settings. */
final class NyalaStore implements KeyValueStore {
  private final dev.nyala.client.Table table;

  NyalaStore(Path directory, Map<String, String> properties) {
    TableSpec.Builder spec =
        TableSpec.builder().column(KEY, ColumnType.Scalar.STRING).primaryKey(KEY);
    FIELDS.forEach(field -> spec.column(field, ColumnType.Scalar.STRING));
    spec.hash(Engine.BUCKETS, KEY).properties(properties);
    table = Store.open(directory.toString()).createTable("ycsb.users", spec.build());
  }

  @Override
  public void load(Supplier<Stream<Entry>> entries) {
    table.write(() -> entries.get().map(NyalaStore::upsert).iterator());
    table.compact();
  }

  @Override
  public void put(Entry entry) {
    table.write(upsert(entry));
  }

  @Override
  public List<?> get(String key) {
    return table.get(key).orElseThrow().values().subList(1, 1 + FIELDS.size());
  }

  @Override
  public void close() {}

  private static Mutation upsert(Entry entry) {
    Map<String, String> values = new HashMap<>();
    values.put(KEY, entry.key());
    for (int field = 0; field < FIELDS.size(); field++) {
      values.put(FIELDS.get(field), entry.fields().get(field));
    }
    return Mutation.upsert(values);
  }
}
