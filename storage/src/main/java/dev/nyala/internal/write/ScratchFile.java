package dev.nyala.internal.write;

import dev.nyala.internal.io.Output;
import dev.nyala.internal.io.Placement;
import dev.nyala.internal.parquet.FileSlice;
import dev.nyala.internal.table.TabletWriter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A file that no commit will name. It is created on first use, and discarded unless finished. */
final class ScratchFile implements AutoCloseable {
  private final TabletWriter.Destination destination;
  private final String extension;
  private String path = "";
  private @Nullable Output output;

  ScratchFile(TabletWriter.Destination destination, String extension) {
    this.destination = destination;
    this.extension = extension;
  }

  Output output() {
    if (output == null) {
      path = destination.newFile(extension);
      output = destination.files().directory().create(path, Placement.ANYWHERE);
    }
    return output;
  }

  /** The last bytes written. */
  FileSlice last(long bytes) {
    return new FileSlice(destination.files().directory(), path, output().position() - bytes, bytes);
  }

  /** Its path, if it was used. */
  Optional<String> finish() {
    if (output == null) {
      return Optional.empty();
    }
    output.finish();
    return Optional.of(path);
  }

  @Override
  public void close() {
    if (output != null) {
      output.close();
    }
  }
}
