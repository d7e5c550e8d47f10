package dev.nyala.spark.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the statements of the manual, in order, as a reader would. */
class DocumentedSqlTest extends SqlTest {
  private static final Pattern SQL_BLOCK = Pattern.compile("```sql\n(.*?)```", Pattern.DOTALL);

  private void runExamples(String page) {
    SQL_BLOCK
        .matcher(page)
        .results()
        .flatMap(block -> Stream.of(block.group(1).split(";\n")))
        .forEach(this::run);
  }

  @Test
  void thoseOnSchemaDesign() throws IOException {
    runExamples(Files.readString(Path.of("../docs/schema-design.md")));

    assertThat(rows("SHOW TABLE STATS readings")).hasSize(12);
    assertThat(rows("SELECT id FROM clicks")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void thoseOnSql(@TempDir Path archive) throws IOException {
    runExamples(Files.readString(Path.of("../docs/sql.md")).replace("/archive/", archive + "/"));

    assertThat(rows("SELECT host, value, unit FROM metrics"))
        .containsExactlyInAnyOrder("web0|700.0|ms", "web1|1.0|B");
    assertThat(column("SHOW PARTITIONS visits", "rows")).hasSize(2);
    assertThat(rows("SELECT count(*), count(DISTINCT day) FROM all_clicks"))
        .containsExactly("100|10");
    assertThat(rows("SELECT count(*) FROM clicks")).containsExactly("30");
  }
}
