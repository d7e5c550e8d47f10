package dev.nyala.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.nyala.backup.Site;
import dev.nyala.backup.care.Cleaning;
import dev.nyala.backup.format.BackupRoot;
import dev.nyala.backup.format.Point;
import dev.nyala.backup.format.TableBackups;
import dev.nyala.backup.format.TablePattern;
import dev.nyala.backup.run.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A chain of two backups, and then a second full one, all long ago. */
class BackupCommandsTest extends CommandTest {
  private final List<Outcome> backups = new ArrayList<>();
  private String root;

  @BeforeEach
  void takeBackups() {
    root = "--rootPath=" + site.root;
    backups.add(site.backUp("t"));
    Site.upsert(table, "new", 1);
    backups.add(site.backUp("t"));
    backups.add(site.backUp(Site.backupOf("t").forceFull(true)));
  }

  @Test
  void listShowsChainsAndWhatCannotBeRestored() throws IOException {
    Files.delete(site.dataFiles(backups.get(0)).get(0));
    JsonNode listed = new ObjectMapper().readTree(ok("backup", "list", root, "--json")).get(0);
    assertThat(listed.get("table").asText()).isEqualTo("default.t");
    assertThat(listed.findValuesAsText("kind")).containsExactly("full", "incremental", "full");
    assertThat(listed.findValuesAsText("rows")).containsExactly("3", "1", "3");
    assertThat(listed.findValuesAsText("restorable")).containsExactly("false", "false", "true");
    assertThat(listed.get("backups").get(1).get("chain").asLong()).isEqualTo(backups.get(0).toMs());
    assertThat(ok("backup", "list", root, "t").lines())
        .hasSize(5)
        .filteredOn(line -> line.contains("NOT RESTORABLE"))
        .hasSize(2);
  }

  @Test
  void verifyFailsOnDamageAndOnAge() throws IOException {
    assertThat(ok("backup", "verify", root, "--maxAge", "100 years"))
        .contains("3 of 3 backups intact");
    assertThat(exits(1, "backup", "verify", root, "--maxAge", "26h")).contains("STALE");
    Path file = site.dataFiles(backups.get(1)).get(0);
    Site.flipByte(file, 10);
    assertThat(exits(1, "backup", "verify", root))
        .contains(file + " does not match its checksum", "2 of 3 backups intact");
  }

  @Test
  void cleanRemovesWhatItsDryRunNamed() throws IOException {
    List<Path> before = Site.files(site.root);
    String planned = ok("backup", "clean", root, "--olderThan", "30d", "--dryRun");
    assertThat(Site.files(site.root)).isEqualTo(before);
    assertThat(ok("backup", "clean", root, "--olderThan", "30d"))
        .isEqualTo(planned.replace("would remove", "removed"))
        .contains("2 of 3 backups");
    assertThat(site.backups("t").points()).containsOnlyKeys(backups.get(2).toMs());
    assertThat(exits(2, "backup", "clean", root)).contains("--olderThan");
  }

  @Test
  void kudusBackupsAreListedVerifiedAndCleaned() throws IOException {
    Path copy = directory.resolve("kudu");
    Site.copy(Path.of("../test-data/kudu/backups"), copy, name -> true);
    assertThat(ok("backup", "list", "--rootPath", copy.toString(), "clients"))
        .contains("as default.customers");
    assertThat(ok("backup", "verify", "--rootPath", copy.toString()).lines())
        .hasSize(15)
        .contains("default.all_types: 4 of 4 backups intact");
    TableBackups twoChains =
        new BackupRoot(Site.local(copy)).find(new TablePattern("sales*")).get(0);
    Cleaning.expired(twoChains, Instant.ofEpochMilli(Long.MAX_VALUE), site.runner)
        .forEach(Point::remove);
    assertThat(ok("backup", "verify", "--rootPath", copy.toString(), "sales*"))
        .contains("2 of 2 backups intact");
  }

  @Test
  void wrongRootOrTableIsExplained() {
    assertThat(exits(1, "backup", "list", "--rootPath", store)).contains("holds no backups");
    assertThat(exits(1, "backup", "verify", root, "u")).contains("no backup of 'u'");
  }

  @Test
  void verifyAndCleanPrintJson() {
    assertThat(json("backup", "verify", root).at("/tables/0/intact").asInt()).isEqualTo(3);
    assertThat(
            json("backup", "clean", root, "--olderThan", "30d", "--dryRun")
                .at("/0/expired/1")
                .asText())
        .isEqualTo(site.pathOf(backups.get(0)).toString());
  }
}
