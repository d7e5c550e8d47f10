package dev.nyala.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nyala.backup.run.Text;
import dev.nyala.error.InvalidInputException;
import dev.nyala.internal.definition.RangeJson;
import dev.nyala.internal.definition.RangeText;
import dev.nyala.internal.definition.TableDefinition;
import dev.nyala.internal.table.Snapshot;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.internal.table.Tablet;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.RangeBound;
import dev.nyala.schema.RangeSpec;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Adds or drops a range, given as in Kudu's command line or as in Presto's procedures. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class RangeCommand extends TableAction {
  /** Kudu's words for whether a range holds its bound. */
  enum BoundType {
    INCLUSIVE_BOUND,
    EXCLUSIVE_BOUND
  }

  @Parameters(
      index = "2",
      paramLabel = "LOWER",
      description =
          "A value, or a JSON array of values; '[]' is unbounded. Or the whole range, as '{\"lower\": 0, \"upper\": 10}'.")
  String lower;

  @Parameters(index = "3", arity = "0..1", paramLabel = "UPPER", description = "As LOWER.")
  @Nullable String upper;

  @Option(
      names = {"--lower_bound_type", "-lower_bound_type"},
      paramLabel = "TYPE",
      description = "INCLUSIVE_BOUND (the default) or EXCLUSIVE_BOUND.")
  BoundType lowerType = BoundType.INCLUSIVE_BOUND;

  @Option(
      names = {"--upper_bound_type", "-upper_bound_type"},
      paramLabel = "TYPE",
      description = "EXCLUSIVE_BOUND (the default) or INCLUSIVE_BOUND.")
  BoundType upperType = BoundType.EXCLUSIVE_BOUND;

  record Changed(String range, long rows) {}

  abstract Alteration alteration(RangeSpec range);

  @Override
  final boolean run(StoredTable table) {
    Snapshot before = table.latest();
    TableDefinition definition = before.definition();
    List<RangeSpec> ranges =
        table.explained(
            () ->
                RangeJson.parseJson(rangeJson(), definition.rangeColumns(), definition.timeZone()));
    Snapshot after =
        table.alter(ranges.stream().map(this::withBoundTypes).map(this::alteration).toList());
    Map<String, List<Changed>> changes =
        new TreeMap<>(Map.of("added", onlyIn(after, before), "dropped", onlyIn(before, after)));
    changes.forEach(
        (verb, changed) ->
            changed.forEach(
                each ->
                    say(
                        "%s: %s %s (%s)"
                            .formatted(
                                table.name(),
                                verb,
                                each.range(),
                                Text.count(each.rows(), "row")))));
    result(changes);
    return true;
  }

  private String rangeJson() {
    if (upper != null) {
      return JsonNodeFactory.instance
          .objectNode()
          .<ObjectNode>set("lower", bound(lower))
          .set("upper", bound(upper))
          .toString();
    }
    if (!lower.contains("{")) {
      throw new InvalidInputException(
          "A range needs two bounds. Give UPPER too, or '[]' for none.");
    }
    return lower;
  }

  private static JsonNode bound(String text) {
    JsonNode bound =
        text.strip().startsWith("[")
            ? Predicates.json(text)
            : JsonNodeFactory.instance.textNode(text);
    return bound.isArray() && bound.isEmpty() ? JsonNodeFactory.instance.nullNode() : bound;
  }

  private RangeSpec withBoundTypes(RangeSpec range) {
    return new RangeSpec(
        new RangeBound(
            range.lower().values(),
            range.lower().inclusive() && lowerType == BoundType.INCLUSIVE_BOUND),
        new RangeBound(
            range.upper().values(),
            range.upper().inclusive() || upperType == BoundType.INCLUSIVE_BOUND),
        range.hash());
  }

  private static List<Changed> onlyIn(Snapshot with, Snapshot without) {
    return with.layout().notIn(without.layout()).stream()
        .map(
            entry ->
                new Changed(
                    RangeText.sql(with.definition(), entry.range()),
                    with.tablets(entry.id()).stream().mapToLong(Tablet::liveRows).sum()))
        .toList();
  }

  @Command(
      name = "add-range-partition",
      aliases = "add_range_partition",
      description = "Adds a range.")
  static final class Add extends RangeCommand {
    @Override
    Alteration alteration(RangeSpec range) {
      return new Alteration.AddRange(range, false);
    }
  }

  @Command(
      name = "drop-range-partition",
      aliases = "drop_range_partition",
      description = "Drops a range and its rows.")
  static final class Drop extends RangeCommand {
    @Override
    Alteration alteration(RangeSpec range) {
      return new Alteration.DropRange(range, false);
    }
  }
}
