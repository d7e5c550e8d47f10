package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nyala.internal.store.Warehouse;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Separate executors, with the store on HDFS. */
class StandaloneIT {
  private static final Standalone CLUSTER = new Standalone();
  private static final String KRYO = "org.apache.spark.serializer.KryoSerializer";

  @TempDir Path directory;
  private final String store = Hdfs.newDirectory();

  @BeforeAll
  static void start() throws Exception {
    CLUSTER.start(Files.createTempDirectory(Path.of("target").toAbsolutePath(), "workers"));
  }

  @AfterAll
  static void stop() {
    CLUSTER.stop();
  }

  private void smoke(Submit spark) throws Exception {
    assertThat(
            spark
                .withCatalog(store)
                .program(Smoke.class, directory.resolve("scratch").toString())
                .succeeded())
        .contains("Passed");
  }

  @Test
  void worksWithJarsAndKryoAndTheCatalogsSettingsReachExecutors() throws Exception {
    Submit spark = CLUSTER.submit().set("spark.serializer", KRYO);
    smoke(
        spark.with("--jars", Submit.CONNECTOR).set("spark.sql.catalog.nyala.dfs.blocksize", "7m"));
    StoredTable table =
        Warehouse.open(store, new Configuration()).table(TableName.parse("db.frames"));
    FileSystem hdfs = Hdfs.CLUSTER.getFileSystem();
    assertThat(table.files().list().keySet())
        .isNotEmpty()
        .allSatisfy(
            file ->
                assertThat(
                        hdfs.getFileStatus(
                                new org.apache.hadoop.fs.Path(
                                    table.files().directory().describe(file)))
                            .getBlockSize())
                    .isEqualTo(7 << 20));
    Tables.backUpAndRestore(spark, store, "db.metrics", directory);
  }

  @Test
  void worksWithPackagesAndJavaSerialisation() throws Exception {
    String version = System.getProperty("nyala.version");
    Path repository = directory.resolve("repository");
    install(repository, "nyala-parent", version, Map.of("pom", Submit.ROOT.resolve("pom.xml")));
    install(
        repository,
        "nyala-spark",
        version,
        Map.of(
            "pom",
            Submit.ROOT.resolve("datasource/dependency-reduced-pom.xml"),
            "jar",
            Path.of(Submit.CONNECTOR)));
    Path settings =
        Files.writeString(
            directory.resolve("ivysettings.xml"),
            """
            <ivysettings>
              <settings defaultResolver="local"/>
              <resolvers>
                <chain name="local">
                  <ibiblio name="built" m2compatible="true" root="%s"/>
                  <ibiblio name="maven" m2compatible="true" root="%s"/>
                </chain>
              </resolvers>
            </ivysettings>
            """
                .formatted(
                    repository.toUri(), Path.of(System.getProperty("maven.repository")).toUri()));
    smoke(
        CLUSTER
            .submit()
            .with("--packages", "dev.nyala:nyala-spark:" + version)
            .set("spark.jars.ivySettings", settings)
            .set("spark.jars.ivy", directory.resolve("ivy")));
    try (Stream<Path> fetched = Files.list(directory.resolve("ivy/jars"))) {
      assertThat(fetched.map(jar -> jar.getFileName().toString()))
          .as("no second copy of what Spark has")
          .allMatch(jar -> jar.contains("nyala-spark") || jar.contains("jspecify"));
    }
  }

  /** Does what mvn install would, without touching the user's repository. */
  private static void install(
      Path repository, String artifact, String version, Map<String, Path> filesByType)
      throws IOException {
    Path target =
        Files.createDirectories(repository.resolve("dev/nyala").resolve(artifact).resolve(version));
    for (Map.Entry<String, Path> file : filesByType.entrySet()) {
      Files.copy(
          file.getValue(), target.resolve("%s-%s.%s".formatted(artifact, version, file.getKey())));
    }
  }

  private Submit withMishaps(String run, String jars) throws IOException {
    return CLUSTER
        .submit()
        .with("--jars", jars)
        .set("spark.plugins", Mishaps.class.getName())
        .set(Mishaps.EVENTS, Files.createDirectory(directory.resolve(run)))
        .set("spark.speculation", true)
        .set("spark.speculation.quantile", 0.5)
        .set("spark.speculation.multiplier", 1.5)
        .set("spark.speculation.efficiency.enabled", false);
  }

  @Test
  void killedExecutorsAndSpeculationLeaveExactResults() throws Exception {
    String backups = directory.resolve("backups").toString();
    String restored = Hdfs.newDirectory();
    for (String write : List.of("load", "upsert")) {
      withMishaps(write, Submit.CONNECTOR)
          .withCatalog(store)
          .program(BulkWrite.class, write)
          .succeeded();
    }
    withMishaps("backup", Submit.PROGRAMS).job("backup.sh", store, backups, "db.bulk").succeeded();
    withMishaps("restore", Submit.PROGRAMS)
        .job("restore.sh", restored, backups, "db.bulk")
        .succeeded();

    for (String run : List.of("load", "upsert", "backup", "restore")) {
      assertThat(directory.resolve(run).toFile().list()).as(run).contains("killed-0", "overtaken");
    }
    List<List<Object>> expected =
        LongStream.range(0, BulkWrite.ROWS)
            .mapToObj(k -> List.<Object>of(k, k % 3 == 0 ? -k : k))
            .toList();
    assertThat(Tables.rows(store, "db.bulk").equals(expected)).isTrue();
    assertThat(Tables.rows(restored, "db.bulk").equals(expected)).isTrue();
    try (Stream<Path> walk = Files.walk(Path.of(backups))) {
      List<Path> files = walk.filter(file -> file.toString().endsWith(".parquet")).toList();
      String manifest = Files.readString(files.get(0).resolveSibling(".nyala-manifest.json"));
      assertThat(files)
          .as("no loser's file is left")
          .allMatch(file -> manifest.contains(file.getFileName().toString()));
    }
  }
}
