package dev.nyala.client;

import dev.nyala.internal.vector.Batch;
import dev.nyala.internal.vector.BatchReader;
import dev.nyala.schema.Column;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The batches of a running scan, to iterate over once. Not thread-safe. */
public final class Batches implements Iterable<RowBatch>, AutoCloseable {
  private final List<Column> columns;
  private final BatchReader reader;

  Batches(List<Column> columns, BatchReader reader) {
    this.columns = columns;
    this.reader = reader;
  }

  /** Each batch is valid until the iterator is next asked for anything. */
  @Override
  public Iterator<RowBatch> iterator() {
    return Spliterators.iterator(
        new Spliterators.AbstractSpliterator<RowBatch>(Long.MAX_VALUE, Spliterator.ORDERED) {
          @Override
          public boolean tryAdvance(Consumer<? super RowBatch> action) {
            Batch batch = reader.next();
            if (batch != null) {
              action.accept(new RowBatch(columns, batch));
            }
            return batch != null;
          }
        });
  }

  /** An item for each row. Items outlive their batch, so the stream may go parallel. */
  <T> Stream<T> stream(BiFunction<RowBatch, Integer, T> item) {
    Iterator<List<T>> lists =
        StreamSupport.stream(spliterator(), false)
            .map(
                batch ->
                    IntStream.range(0, batch.size())
                        .mapToObj(row -> item.apply(batch, row))
                        .toList())
            .iterator();
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(lists, Spliterator.ORDERED), false)
        .flatMap(List::stream)
        .onClose(this::close);
  }

  @Override
  public void close() {
    reader.close();
  }
}
