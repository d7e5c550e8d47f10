package dev.nyala.internal.io;

import dev.nyala.internal.io.Faults.Call;
import dev.nyala.internal.io.Faults.Kind;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Passes each operation through {@link Faults}, and tells it what a crash would undo. */
record FaultyFileStore(FileStore real, Faults faults) implements FileStore {
  private <T> T call(Kind kind, String path, Supplier<T> operation) {
    return faults.call(new Call(kind, describe(path)), operation);
  }

  private void run(Kind kind, String path, Runnable operation) {
    call(
        kind,
        path,
        () -> {
          operation.run();
          return path;
        });
  }

  @Override
  public FileStore child(String directory) {
    return new FaultyFileStore(real.child(directory), faults);
  }

  @Override
  public String describe(String path) {
    return real.describe(path);
  }

  @Override
  public Input open(String path, long length) {
    Input input = call(Kind.OPEN, path, () -> real.open(path, length));
    return new Input() {
      @Override
      public void readFully(long position, byte[] into, int offset, int count) {
        run(Kind.READ, path, () -> input.readFully(position, into, offset, count));
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }

  @Override
  public Optional<byte[]> read(String path) {
    return call(Kind.READ, path, () -> real.read(path));
  }

  @Override
  public boolean exists(String path) {
    return call(Kind.EXISTS, path, () -> real.exists(path));
  }

  @Override
  public List<Entry> list(String directory) {
    return call(Kind.LIST, directory, () -> real.list(directory));
  }

  @Override
  public List<String> names(String directory) {
    return call(Kind.LIST, directory, () -> real.names(directory));
  }

  @Override
  public Output create(String path, Placement placement) {
    return call(Kind.CREATE, path, () -> new FaultyOutput(path, real.create(path, placement)));
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    return call(Kind.CREATE_IF_ABSENT, path, () -> real.createIfAbsent(path, content));
  }

  @Override
  public void overwrite(String path, byte[] content) {
    run(
        Kind.OVERWRITE,
        path,
        () -> {
          real.overwrite(path, content);
          faults.markUnsynced(describe(path), () -> real.delete(path));
        });
  }

  @Override
  public void delete(String path) {
    run(
        Kind.DELETE,
        path,
        () -> {
          int slash = path.lastIndexOf('/') + 1;
          String directory = path.substring(0, slash);
          real.list(directory).stream()
              .filter(entry -> entry.name().equals(path.substring(slash)))
              .forEach(entry -> rememberContent(directory, entry));
          real.delete(path);
        });
  }

  private void rememberContent(String directory, Entry entry) {
    String path = directory + entry.name();
    if (entry.isDirectory()) {
      real.list(path).forEach(child -> rememberContent(path + "/", child));
    } else {
      real.read(path)
          .ifPresent(
              content -> faults.markUnsynced(describe(path), () -> real.overwrite(path, content)));
    }
  }

  @Override
  public List<String> hosts(String path) {
    return real.hosts(path);
  }

  private final class FaultyOutput implements Output {
    private final String path;
    private final Output output;
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    FaultyOutput(String path, Output output) {
      this.path = path;
      this.output = output;
      faults.markUnsynced(
          this,
          () -> real.overwrite(path, Arrays.copyOf(written.toByteArray(), written.size() / 2)));
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      run(
          Kind.WRITE,
          path,
          () -> {
            output.write(bytes, offset, length);
            written.write(bytes, offset, length);
          });
    }

    @Override
    public long position() {
      return output.position();
    }

    @Override
    public void finish() {
      run(
          Kind.FINISH,
          path,
          () -> {
            output.finish();
            faults.markSynced(this);
          });
    }

    @Override
    public void close() {
      output.close();
    }
  }
}
