package dev.nyala.internal.write;

import dev.nyala.internal.io.FileStore;
import dev.nyala.internal.io.Input;
import dev.nyala.internal.io.Output;
import dev.nyala.internal.io.Placement;
import dev.nyala.internal.parquet.FileSlice;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the user's directory of refused rows in step with the attempts of one commit. */
final class BadRowsExport {
  private final @Nullable FileStore directory;
  private final Set<String> exported = new HashSet<>();

  BadRowsExport(@Nullable FileStore directory) {
    this.directory = directory;
  }

  /** Copies these scratch files there, and removes the copies of any others. */
  void keepOnly(List<FileSlice> files) {
    if (directory == null) {
      return;
    }
    Set<String> wanted = new HashSet<>();
    for (FileSlice file : files) {
      String name = "part-" + file.path().replaceAll(".*/|\\..*", "") + ".parquet";
      wanted.add(name);
      if (exported.add(name)) {
        copy(file, directory, name);
      }
    }
    exported.stream().filter(name -> !wanted.contains(name)).forEach(directory::delete);
    exported.retainAll(wanted);
  }

  private static void copy(FileSlice file, FileStore directory, String name) {
    byte[] buffer = new byte[(int) Math.min(file.length(), 1 << 20)];
    try (Input input = file.store().open(file.path(), file.length());
        Output output = directory.create(name, Placement.ANYWHERE)) {
      while (output.position() < file.length()) {
        int length = (int) Math.min(buffer.length, file.length() - output.position());
        input.readFully(output.position(), buffer, 0, length);
        output.write(buffer, 0, length);
      }
      output.finish();
    }
  }
}
