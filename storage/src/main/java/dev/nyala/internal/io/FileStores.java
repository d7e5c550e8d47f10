package dev.nyala.internal.io;

import dev.nyala.error.InvalidInputException;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** Finds the file store for a location as a user gave it. */
public final class FileStores {
  /** A single letter before the colon is a Windows drive. */
  private static final Pattern SCHEME =
      Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):/.*", Pattern.DOTALL);

  /** A password before the host, which unlike a port is not all digits, or a signed query. */
  private static final Pattern CREDENTIALS =
      Pattern.compile("(?is)[^/]*//[^/:@\\[]*:(?!\\d*/).*@.*|.*[?&](sig|x-amz-signature)=.*");

  private FileStores() {}

  /**
   * The store of a directory, which need not exist. Writes nothing.
   *
   * @param uri a URI, or a path on the configuration's default file system
   */
  public static FileStore open(String uri, Configuration configuration) {
    String location = uri.strip();
    if (location.isEmpty()) {
      throw new InvalidInputException(
          "The location is empty. Give a directory or a URI, such as /data/store or hdfs://namenode/store.");
    }
    if (location.regionMatches(true, 0, "file:", 0, 5)) {
      return new LocalFileStore(LocalPaths.ofUri(location));
    }
    if (!SCHEME.matcher(location).matches()
        && isLocal(configuration.getTrimmed("fs.defaultFS", "file:///"))) {
      return new LocalFileStore(LocalPaths.ofPath(location));
    }
    return HadoopFileStore.open(withoutCredentials(location), configuration);
  }

  /** Returns the location, unless it holds credentials. */
  public static String withoutCredentials(String location) {
    if (CREDENTIALS.matcher(location).matches()) {
      // Nothing of the location is repeated: it would end up in logs.
      throw new InvalidInputException(
          "The location holds credentials, which would show in logs and query plans. Remove them, and give them as"
              + " Hadoop settings, such as fs.s3a.access.key and fs.s3a.secret.key.");
    }
    return location;
  }

  private static boolean isLocal(String fileSystem) {
    return fileSystem.startsWith("file:") || fileSystem.equals("local");
  }
}
