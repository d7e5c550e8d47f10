package dev.nyala.backup;

import static dev.nyala.backup.Site.backupOf;
import static dev.nyala.backup.Site.restoreOf;
import static dev.nyala.backup.Site.row;
import static dev.nyala.backup.Site.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nyala.backup.format.KuduMetadata;
import dev.nyala.backup.format.Manifest;
import dev.nyala.backup.run.BackupOptions;
import dev.nyala.backup.run.Outcome;
import dev.nyala.backup.run.Report;
import dev.nyala.backup.run.RestoreOptions;
import dev.nyala.error.NyalaException;
import dev.nyala.internal.io.Faults;
import dev.nyala.internal.table.StoredTable;
import dev.nyala.schema.Alteration;
import dev.nyala.schema.RangeSpec;
import dev.nyala.schema.TableName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged backups, and jobs that are killed. The chain is a full backup and two incrementals. */
class DamageTest extends SiteTest {
  private final List<Outcome> chain = new ArrayList<>();

  @BeforeEach
  void takeChain() {
    StoredTable table = site.create("t", 1, 2, 150);
    chain.add(site.backUp("t"));
    upsert(table, "new", 2, 3);
    chain.add(site.backUp("t"));
    table.alter(List.of(new Alteration.DropRange(RangeSpec.between(100, 200), false)));
    Site.delete(table, 1);
    chain.add(site.backUp("t"));
  }

  private String refusal() {
    return site.refusal(restoreOf("t").tableSuffix("2"));
  }

  @Test
  void movedBackupRestoresWithoutItsSource() throws IOException {
    Site elsewhere = new Site(directory.resolve("elsewhere"));
    Files.createDirectories(elsewhere.directory);
    Files.move(site.root, elsewhere.root);
    site.store.drop(TableName.parse("t"), true);
    assertThat(elsewhere.restored("t")).containsExactly(row(2, "new"), row(3, "new"));
  }

  @Test
  void everyDamagedDataFileIsNamed() throws IOException {
    site.create("t3", 7);
    for (Path file : chain.stream().flatMap(backup -> site.dataFiles(backup).stream()).toList()) {
      byte[] intact = Files.readAllBytes(file);
      Site.flipByte(file, intact.length / 2);
      assertThat(refusal()).contains(file + " does not match its checksum");
      assertThat(site.refusal(restoreOf("t").tableSuffix("3").createTables(false)))
          .contains(file.toString());
      assertThat(site.refusal(restoreOf("t").tableSuffix("3").replace(true)))
          .contains(file.toString());
      Files.write(file, Arrays.copyOf(intact, intact.length + 1));
      assertThat(refusal()).contains(file + " has " + (intact.length + 1) + " bytes");
      Files.delete(file);
      assertThat(refusal()).contains(file + " is missing");
      Files.write(file, intact);
    }
    assertThat(site.rows("t3")).containsExactly(row(7, "old"));
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void gapIsNamedAndTheNextBackupIsFull() {
    site.backups("t").points().get(chain.get(1).toMs()).remove();
    assertThat(refusal()).contains("follows backup " + chain.get(1).toMs() + ", which is missing");
    assertThat(site.restored(restoreOf("t").timestampMs(chain.get(0).toMs()))).hasSize(3);
    assertThat(site.backUp("t").kind()).isEqualTo(Outcome.Kind.FULL);
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
  }

  @Test
  void newestBackupThatLostItsMetadataIsNotPassedOver() throws IOException {
    Path newest = site.pathOf(chain.get(2));
    Files.delete(newest.resolve(Manifest.FILE));
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
    assertThat(site.notices).anyMatch(notice -> notice.contains(Manifest.FILE + " is missing"));
    Files.delete(newest.resolve(KuduMetadata.FILE));
    assertThat(refusal()).contains(newest.resolve(Manifest.FILE) + " is missing");
  }

  @Test
  void damagedManifestIsNamed() throws IOException {
    Path manifest = site.pathOf(chain.get(2)).resolve(Manifest.FILE);
    String intact = Files.readString(manifest);
    for (String damaged :
        List.of("", "null", "[]", intact.substring(0, 99), intact.replace("\"v\"", "\"w\""))) {
      Files.writeString(manifest, damaged);
      assertThat(refusal()).contains(manifest + " cannot be read");
    }
    Files.writeString(manifest, intact.replace("\"formatVersion\" : 1", "\"formatVersion\" : 2"));
    assertThat(refusal()).contains("needs a later release");
    Files.writeString(manifest, intact.replace("\n", "\r\n"));
    assertThat(site.restored("t")).isEqualTo(site.rows("t"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../part-0.parquet",
        "/part-0.parquet",
        "part-/../../x.parquet",
        "file:part-0.parquet",
        "part-\\..\\0.parquet"
      })
  void manifestCannotNameAFileOutsideItsBackup(String name) throws IOException {
    Path manifest = site.pathOf(chain.get(2)).resolve(Manifest.FILE);
    ObjectNode json = (ObjectNode) new ObjectMapper().readTree(manifest.toFile());
    ((ObjectNode) json.get("files").get(0)).put("name", name);
    CRC32C checksum = new CRC32C();
    checksum.update(json.without("crc32c").toString().getBytes(StandardCharsets.UTF_8));
    Files.writeString(
        manifest,
        json.put("crc32c", HexFormat.of().toHexDigits((int) checksum.getValue())).toString());
    assertThat(refusal()).contains("is not the name of a file within the backup");
  }

  @Test
  void damagedSourceFileFailsTheBackup() throws IOException {
    StoredTable table = site.create("u", 1);
    String file = table.latest().tablets().iterator().next().rowSets().get(0).file();
    Site.flipByte(Path.of(table.files().directory().describe(file)), 30);
    assertThat(site.run(backupOf("u")).toString()).contains("FAILED", file);
    assertThat(site.refusal(restoreOf("u").tableSuffix("2"))).contains("no finished backup");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void backupThatIsKilledAtAnyStepCanBeRunAgain(boolean atFixedTime) throws IOException {
    upsert(site.table("t"), "last", 4);
    site.pass(Duration.ofSeconds(1));
    BackupOptions options =
        atFixedTime ? backupOf("t").timestampMs(site.nowMs.get()) : backupOf("t");
    killAtEveryStep(
        killed -> killed.run(options),
        after -> {
          assertThat(after.restored("t").size()).isIn(2, 3);
          Outcome outcome = after.backUp(options);
          assertThat(after.restored("t")).isEqualTo(site.rows("t"));
          assertThat(after.dataFiles(outcome)).hasSize(1);
        });
  }

  @Test
  void restoreThatIsKilledAtAnyStepCanBeRunAgain() throws IOException {
    RestoreOptions options = restoreOf("t").tableSuffix("2");
    killAtEveryStep(
        killed -> killed.run(options),
        after -> {
          if (!after.has("t2")) {
            after.restore(options);
          }
          assertThat(after.rows("t2")).isEqualTo(site.rows("t"));
        });
  }

  /** Runs the job on copies of the site, stopping the machine one write later each time. */
  private void killAtEveryStep(Function<Site, Report> job, Consumer<Site> check)
      throws IOException {
    AtomicBoolean died = new AtomicBoolean(true);
    int step = 0;
    for (; died.getAndSet(false); step++) {
      Path copy = directory.resolve("kill" + step);
      Site.copy(site.root, copy.resolve("backups"), name -> true);
      Site.copy(directory.resolve("store"), copy.resolve("store"), name -> true);
      Site killed = new Site(copy, copy.resolve("backups"), site.nowMs.get());
      Predicate<Faults.Call> fatal =
          ((Predicate<Faults.Call>) Faults.Call::changesFiles).and(Faults.nth(step));
      Runnable stop =
          () -> {
            died.set(true);
            assertThatThrownBy(killed.storeFaults::crash).isInstanceOf(NyalaException.class);
            killed.rootFaults.crash();
          };
      killed.storeFaults.before(fatal, stop);
      killed.rootFaults.before(fatal, stop);
      assertThat(job.apply(killed).succeeded() || died.get()).isTrue();
      check.accept(killed.reopen());
    }
    assertThat(step).isGreaterThan(5);
  }
}
