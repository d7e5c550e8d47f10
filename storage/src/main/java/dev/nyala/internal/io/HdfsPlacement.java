package dev.nyala.internal.io;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem.HdfsDataOutputStreamBuilder;
import org.apache.hadoop.net.NetUtils;

/**
 * Puts the files of a group on the same datanodes. Only a superuser may list datanodes, so each
 * group has an anchor: a one-byte file that HDFS places, and moves when a node dies. The group's
 * files follow it.
 */
final class HdfsPlacement {
  private static final String ANCHORS = "placement";
  private static final Cache<Path, List<InetSocketAddress>> DATANODES =
      Caffeine.newBuilder().maximumSize(100_000).expireAfterWrite(Duration.ofMinutes(1)).build();

  private static final int LONGEST_PAUSE_MILLIS = 32;

  private HdfsPlacement() {}

  static FSDataOutputStream create(
      DistributedFileSystem hdfs, Path directory, Path file, Placement placement)
      throws IOException {
    HdfsDataOutputStreamBuilder builder = builder(hdfs, file, placement);
    if (!placement.group().isEmpty()) {
      byte[] identity =
          (placement.replicas() + ":" + placement.group()).getBytes(StandardCharsets.UTF_8);
      Path anchor = new Path(directory, ANCHORS + "/" + UUID.nameUUIDFromBytes(identity));
      builder.favoredNodes(datanodes(hdfs, anchor, placement).toArray(InetSocketAddress[]::new));
    }
    return builder.build();
  }

  private static HdfsDataOutputStreamBuilder builder(
      DistributedFileSystem hdfs, Path file, Placement placement) {
    HdfsDataOutputStreamBuilder builder = hdfs.createFile(file).recursive().syncBlock();
    return placement.replicas() > 0
        ? builder.replication((short) Math.min(placement.replicas(), Short.MAX_VALUE))
        : builder;
  }

  private static List<InetSocketAddress> datanodes(
      DistributedFileSystem hdfs, Path anchor, Placement placement) throws IOException {
    List<InetSocketAddress> known = DATANODES.getIfPresent(anchor);
    if (known != null) {
      return known;
    }
    if (!hdfs.exists(anchor)) {
      Path temporary = HadoopFiles.temporaryBeside(anchor);
      // Otherwise one writer would draw every tablet that it begins to its own host.
      HadoopFiles.write(builder(hdfs, temporary, placement).noLocalWrite().build(), new byte[1]);
      AtomicCreate.rename(hdfs, temporary, anchor);
    }
    List<InetSocketAddress> found = new ArrayList<>();
    for (BlockLocation block : blocks(hdfs, anchor)) {
      Stream.of(block.getNames()).map(NetUtils::createSocketAddr).forEach(found::add);
    }
    DATANODES.put(anchor, found);
    return found;
  }

  /** The hosts that hold most of a file's bytes, best first. */
  static List<String> hosts(DistributedFileSystem hdfs, Path file) throws IOException {
    Map<String, Long> bytesByHost = new TreeMap<>();
    int replicas = 0;
    for (BlockLocation block : blocks(hdfs, file)) {
      replicas = Math.max(replicas, block.getHosts().length);
      for (String host : block.getHosts()) {
        bytesByHost.merge(host, block.getLength(), Long::sum);
      }
    }
    return bytesByHost.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(replicas)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** A file closes once the name node has heard from one replica, so give the others a moment. */
  private static BlockLocation[] blocks(DistributedFileSystem hdfs, Path file) throws IOException {
    for (int pause = 4; ; pause *= 2) {
      LocatedFileStatus status = hdfs.listLocatedStatus(file).next();
      BlockLocation[] blocks = status.getBlockLocations();
      if (blocks.length == 0
          || blocks[blocks.length - 1].getHosts().length >= status.getReplication()
          || pause > LONGEST_PAUSE_MILLIS) {
        return blocks;
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
    }
  }
}
