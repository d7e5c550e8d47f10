package dev.nyala.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Lines of cells, printed in aligned columns. */
final class Grid {
  private final List<List<String>> lines = new ArrayList<>();

  Grid add(Object... cells) {
    lines.add(Arrays.stream(cells).map(Object::toString).toList());
    return this;
  }

  void print(Consumer<String> out) {
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> line : lines) {
      for (int i = 0; i < line.size(); i++) {
        widths.merge(i, line.get(i).length(), Math::max);
      }
    }
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < line.size(); i++) {
        text.append(line.get(i))
            .append(" ".repeat(widths.getOrDefault(i, 0) - line.get(i).length() + 2));
      }
      out.accept(text.toString().stripTrailing());
    }
  }
}
