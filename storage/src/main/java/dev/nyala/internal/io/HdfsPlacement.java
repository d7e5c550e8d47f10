package dev.nyala.internal.io;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataOutputStream;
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
    for (BlockLocation block : hdfs.getFileBlockLocations(anchor, 0, 1)) {
      Stream.of(block.getNames()).map(NetUtils::createSocketAddr).forEach(found::add);
    }
    DATANODES.put(anchor, found);
    return found;
  }
}
