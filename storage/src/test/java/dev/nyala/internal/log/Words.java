package dev.nyala.internal.log;

import dev.nyala.internal.io.FileStore;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

/** A log whose state is the list of the words that were committed, one per version. */
public final class Words implements LogModel<List<String>> {
  private static final Schema ADD =
      SchemaBuilder.record("Add").fields().requiredString("word").endRecord();

  public static Log<List<String>> log(FileStore store) {
    return new Log<>(store, new Words(), Clock.systemUTC());
  }

  public static Change<List<String>> add(String word) {
    return latest -> Optional.of(new Proposal("add", Map.of("word", word), List.of(action(word))));
  }

  /** Commits so many words, each of which is its own version number. */
  public static void count(Log<List<String>> log, int commits) {
    for (int i = 0; i < commits; i++) {
      log.commit(latest -> add("" + latest.size()).rebase(latest));
    }
  }

  /** What {@link #count} makes of a version. */
  public static List<String> upTo(int version) {
    return IntStream.rangeClosed(0, version).mapToObj(String::valueOf).toList();
  }

  private static GenericRecord action(String word) {
    GenericRecord action = new GenericData.Record(ADD);
    action.put("word", word);
    return action;
  }

  @Override
  public Schema actionSchema() {
    return ADD;
  }

  @Override
  public List<String> empty() {
    return List.of();
  }

  @Override
  public List<String> apply(List<String> state, CommitInfo commit, List<GenericRecord> actions) {
    return Stream.concat(
            state.stream(), actions.stream().map(action -> action.get("word").toString()))
        .toList();
  }

  @Override
  public List<GenericRecord> checkpoint(List<String> state) {
    return state.stream().map(Words::action).toList();
  }
}
