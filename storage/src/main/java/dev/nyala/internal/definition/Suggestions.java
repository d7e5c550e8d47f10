package dev.nyala.internal.definition;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds what someone probably meant to type. */
public final class Suggestions {
  private Suggestions() {}

  /** The nearest name within two slips, apart from letter case and word separators. */
  public static Optional<String> nearest(String typed, Collection<String> names) {
    String plain = plain(typed);
    int allowed = plain.length() > 5 ? 2 : 1;
    return names.stream()
        .filter(
            name ->
                Math.abs(plain(name).length() - plain.length()) <= allowed
                    && distance(plain, plain(name)) <= allowed)
        .min(Comparator.comparingInt(name -> distance(plain, plain(name))));
  }

  /** A question such as " Did you mean 'x'?", or nothing. */
  public static String didYouMean(String typed, Collection<String> names) {
    return nearest(typed, names).map(" Did you mean '%s'?"::formatted).orElse("");
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_. ]", "");
  }

  /** Letters added, dropped, changed or swapped with the next. */
  private static int distance(String one, String other) {
    int[][] cost = new int[one.length() + 1][other.length() + 1];
    for (int i = 0; i <= one.length(); i++) {
      for (int j = 0; j <= other.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int changed = cost[i - 1][j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && one.charAt(i - 1) == other.charAt(j - 2)
            && one.charAt(i - 2) == other.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[one.length()][other.length()];
  }
}
