package dev.nyala.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;

/** Runs a suite on one engine. The launcher starts it in a JVM of its own. */
public final class Worker {
  private final Format format;
  private final Options options;
  private final Path scratch;

  Worker(Format format, Options options) {
    this.format = format;
    this.options = options;
    this.scratch = file(options, format, "tables");
  }

  /** Takes the engine's name, then the launcher's arguments. */
  public static void main(String[] arguments) throws IOException {
    Format format = Format.valueOf(arguments[0]);
    Options options = Options.parse(Arrays.copyOfRange(arguments, 1, arguments.length));
    new Worker(format, options).run().write(file(options, format, "json"));
    // Some engines leave threads running.
    System.exit(0);
  }

  static Path file(Options options, Format format, String extension) {
    return options
        .output
        .resolve("%s-%s.%s".formatted(options.suite, format, extension))
        .toAbsolutePath();
  }

  Results run() throws IOException {
    Directories.delete(scratch);
    Profiler profiler = options.profile ? new Profiler() : null;
    Recorder recorder = new Recorder(options.steps(), profiler);
    switch (options.suite) {
      case LINEITEM -> inSpark(recorder, pass -> new LineitemWorkload(pass).run());
      case TPCH -> inSpark(recorder, TpchWorkload::run);
      case SHAPES -> inSpark(recorder, ShapesWorkload::run);
      case SERIES -> inSpark(recorder, pass -> new SeriesWorkload(pass).run());
      case STREAMS ->
          inSpark(recorder, pass -> new StreamsWorkload(pass, scratch.resolve("streams")).run());
      case CLI -> inSpark(recorder, pass -> new CliWorkload(pass, scratch.resolve("cli")).run());
      case BACKUP ->
          inSpark(recorder, pass -> new BackupWorkload(pass, scratch.resolve("backups")).run());
      case YCSB -> {
        try (KeyValueStore store = keyValueStore()) {
          new YcsbWorkload(store, recorder, options.scale, options.reads).run();
        }
      }
    }
    if (profiler != null) {
      Files.writeString(
          file(options, format, "profile"), profiler.finish(file(options, format, "jfr")));
    }
    Directories.delete(scratch);
    return recorder.results();
  }

  private KeyValueStore keyValueStore() {
    if (format == Format.NYALA) {
      return new NyalaStore(scratch, options.properties);
    }
    try {
      // By name, because it is compiled only under the peers profile.
      return Class.forName("dev.nyala.benchmarks.PaimonStore")
          .asSubclass(KeyValueStore.class)
          .getDeclaredConstructor(Path.class, Map.class)
          .newInstance(scratch, options.properties);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot open a Paimon table", e);
    }
  }

  private void inSpark(Recorder recorder, Consumer<Pass> workload) throws IOException {
    Engine engine = format.engine(scratch.resolve("warehouse"), options.properties);
    try (SparkSession spark = Sessions.start(engine, options.conf)) {
      if (options.warmUp > 0) {
        Input small = new Input(spark, options, options.warmUp);
        workload.accept(
            new Pass(spark, engine, small, new Recorder(options.steps(), null), options, true));
      }
      Input input = new Input(spark, options, options.scale);
      workload.accept(new Pass(spark, engine, input, recorder, options, false));
    }
  }
}
