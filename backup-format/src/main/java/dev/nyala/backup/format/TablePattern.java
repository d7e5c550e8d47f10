package dev.nyala.backup.format;

import dev.nyala.schema.TableName;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A table argument: a name, or a glob in which '*' is any text and '?' any character. */
public record TablePattern(String text) {
  public TablePattern {
    text = text.strip();
  }

  public boolean hasWildcards() {
    return text.contains("*") || text.contains("?");
  }

  /** Whether the argument, taken literally, is this name. */
  public boolean is(TableName name) {
    return name.toString().equalsIgnoreCase(text) || BackupNames.spell(name).equalsIgnoreCase(text);
  }

  /** Whether the argument, taken as a glob, covers this name. */
  public boolean matches(TableName name) {
    String regex =
        text.codePoints()
            .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)))
            .collect(Collectors.joining());
    Pattern glob =
        Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
    return glob.matcher(name.toString()).matches()
        || glob.matcher(BackupNames.spell(name)).matches();
  }

  @Override
  public String toString() {
    return text;
  }
}
