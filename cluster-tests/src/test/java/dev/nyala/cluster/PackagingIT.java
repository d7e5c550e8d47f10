package dev.nyala.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackagingIT {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "datasource/target/nyala-spark.jar",
        "backup-job/target/nyala-backup.jar",
        "restore-job/target/nyala-restore.jar"
      })
  void noClassCanClashWithSparksOrAUsers(String path) throws Exception {
    try (JarFile jar = new JarFile(Submit.ROOT.resolve(path).toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("dev/nyala/"));
    }
  }

  @Test
  void theScriptsHandAClustersOptionsToSparkSubmit(@TempDir Path home) throws Exception {
    Path script = Files.createDirectory(home.resolve("bin")).resolve("spark-submit");
    Files.writeString(script, "#!/bin/sh\nprintf '%s\\n' \"$@\"\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    List<String> options =
        List.of(
            "--master",
            "yarn",
            "--queue",
            "night jobs",
            "--conf",
            "spark.kubernetes.namespace=etl");

    String given =
        new Submit(Map.of("SPARK_HOME", home.toString()), options)
            .job("backup.sh", "a store", "root", "db.*")
            .succeeded();

    assertThat(given.lines().toList())
        .containsSequence(options)
        .containsSequence("--class", "dev.nyala.backup.Backup")
        .endsWith("--store", "a store", "--rootPath", "root", "db.*");
  }
}
