package dev.nyala.internal.condition;

import dev.nyala.schema.Bytes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of byte strings.
 *
 * @param cuts ascending; membership flips at each, so the set holds those from cut 0 up to but not
 *     including cut 1, from cut 2 up to cut 3, and so on. An odd count leaves the last one open.
 */
public record Intervals(List<Bytes> cuts) implements Serializable {
  static final Intervals NONE = new Intervals(List.of());

  /** From one byte string up to, but not including, another; null is no end. */
  public record Span(Bytes from, @Nullable Bytes to) {}

  /** The union of spans, in any order. */
  static Intervals of(Collection<Span> spans) {
    List<Bytes> cuts = new ArrayList<>();
    for (Span span : spans.stream().sorted(Comparator.comparing(Span::from)).toList()) {
      Bytes to = span.to();
      Bytes reach = cuts.isEmpty() ? null : cuts.get(cuts.size() - 1);
      if (to != null
          && (to.compareTo(span.from()) <= 0 || (reach != null && to.compareTo(reach) <= 0))) {
        continue;
      }
      if (reach != null && span.from().compareTo(reach) <= 0) {
        cuts.remove(cuts.size() - 1);
      } else {
        cuts.add(span.from());
      }
      if (to == null) {
        break;
      }
      cuts.add(to);
    }
    return new Intervals(List.copyOf(cuts));
  }

  public List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    for (int i = 0; i < cuts.size(); i += 2) {
      spans.add(new Span(cuts.get(i), i + 1 < cuts.size() ? cuts.get(i + 1) : null));
    }
    return spans;
  }

  /** All else from the bottom on, which no cut is below. */
  Intervals complement(Bytes bottom) {
    return new Intervals(
        !cuts.isEmpty() && cuts.get(0).equals(bottom)
            ? List.copyOf(cuts.subList(1, cuts.size()))
            : Stream.concat(Stream.of(bottom), cuts.stream()).toList());
  }

  /** How many cuts are at or below the value. It is odd for a member. */
  int rank(byte[] data, int start, int length) {
    int low = 0;
    int high = cuts.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (cuts.get(middle).compareTo(data, start, length) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  int rank(Bytes value) {
    return rank(value.toArray(), 0, value.length());
  }
}
