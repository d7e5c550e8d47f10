package dev.nyala.examples;

import dev.nyala.client.Mutation;
import dev.nyala.client.Row;
import dev.nyala.client.Store;
import dev.nyala.client.Table;
import dev.nyala.schema.ColumnType.Scalar;
import dev.nyala.schema.TableSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes, looks up and scans rows from an ordinary Java program, with no Spark. */
public final class ClientExample {
  private ClientExample() {}

  /** Takes the URI of a store. */
  public static void main(String[] arguments) {
    run(Store.open(arguments[0])).forEach(System.out::println);
  }

  static List<Row> run(Store store) {
    TableSpec spec =
        TableSpec.builder()
            .column("id", Scalar.BIGINT)
            .column("owner", Scalar.STRING)
            .column("balance", Scalar.BIGINT)
            .primaryKey("id")
            .hash(4, "id")
            .build();
    Table accounts =
        store.findTable("bank.accounts").orElseGet(() -> store.createTable("bank.accounts", spec));

    accounts.write(
        Mutation.upsert(Map.of("id", 1, "owner", "north", "balance", 100)),
        Mutation.upsert(Map.of("id", 2, "owner", "south", "balance", 50)));
    System.out.println("Account 1 is " + accounts.get(1).orElseThrow());

    // One write is one commit: readers see both updates or neither. Other columns stay.
    accounts.write(
        Mutation.update(Map.of("id", 1, "balance", 70)),
        Mutation.update(Map.of("id", 2, "balance", 80)));

    try (Stream<Row> rows = accounts.scan().inKeyOrder().rows()) {
      return rows.toList();
    }
  }
}
