package dev.nyala.internal.io;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The Hadoop settings that differ from Hadoop's defaults, as tasks carry them to executors. They
 * may hold credentials, so they never print.
 */
final class HadoopSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  /** A session's other settings come and go, and must not each cost a client and its threads. */
  private static final Pattern FOR_CLIENTS = Pattern.compile("(d?fs|hadoop|io|ipc|ssl)\\.");

  private record Connection(URI uri, HadoopSettings settings, UserGroupInformation user) {}

  /** Hadoop's own cache ignores settings, so two stores in one bucket would share credentials. */
  private static final Map<Connection, FileSystem> FILE_SYSTEMS = new ConcurrentHashMap<>();

  private final TreeMap<String, String> values = new TreeMap<>();
  private final TreeMap<String, String> identity = new TreeMap<>();
  private final int hash;

  HadoopSettings(Configuration configuration) {
    for (Map.Entry<String, String> entry : configuration) {
      String name = entry.getKey();
      // Spark copies its own settings in. They change often, and mean nothing to a file system.
      if (!name.startsWith("spark.") && !isDefault(configuration.getPropertySources(name))) {
        values.put(name, entry.getValue());
        if (FOR_CLIENTS.matcher(name).lookingAt()) {
          identity.put(name, entry.getValue());
        }
      }
    }
    hash = identity.hashCode();
  }

  private static boolean isDefault(String @Nullable [] sources) {
    return sources != null
        && sources.length == 1
        && sources[0].matches("(core|hdfs|hdfs-rbf|mapred|yarn)-default\\.xml");
  }

  /** The file system at a scheme and authority. It is shared, and stays open until the JVM ends. */
  FileSystem fileSystem(URI uri) throws IOException {
    Connection connection = new Connection(uri, this, UserGroupInformation.getCurrentUser());
    FileSystem known = FILE_SYSTEMS.get(connection);
    if (known != null) {
      return known;
    }
    Configuration configuration = new Configuration();
    values.forEach(configuration::set);
    FileSystem opened = FileSystem.newInstance(uri, configuration);
    FileSystem first = FILE_SYSTEMS.putIfAbsent(connection, opened);
    if (first == null) {
      return opened;
    }
    opened.close();
    return first;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof HadoopSettings settings && identity.equals(settings.identity));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return values.size() + " Hadoop settings";
  }
}
