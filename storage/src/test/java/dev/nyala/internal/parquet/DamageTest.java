package dev.nyala.internal.parquet;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.DamagedFileException;
import dev.nyala.internal.condition.Condition;
import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import dev.nyala.schema.ColumnType.Scalar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.FileMetaData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class DamageTest {
  private static final List<Column> COLUMNS =
      List.of(
          RandomRows.KEY,
          Column.of("tag", Scalar.STRING).withId(1),
          Column.of("list", new ColumnType.ArrayOf(Scalar.INT)).withId(2));

  @TempDir Path directory;
  private TestFile file;
  private byte[] intact;

  @BeforeEach
  void writeTwoPages() throws IOException {
    file =
        TestFile.write(
            directory,
            COLUMNS,
            Cells.batch(
                COLUMNS,
                4200,
                row ->
                    Arrays.asList(
                        (long) row,
                        row % 900 == 0 ? null : "tag" + row / 500,
                        List.of(row / 1000))));
    intact = Files.readAllBytes(file.path());
  }

  private void assertDamaged(TestFile damaged, String what, Consumer<ParquetFile> use) {
    assertThatThrownBy(
            () -> {
              try (ParquetFile open = damaged.open()) {
                use.accept(open);
              }
            },
            what)
        .isInstanceOf(DamagedFileException.class)
        .hasMessageContaining(file.slice().path());
  }

  private static void scan(ParquetFile open) {
    Cells.positions(open.scan(COLUMNS, Condition.TRUE, new RoaringBitmap()));
  }

  @Test
  void aFlippedBitInAnyByteIsFound() throws IOException {
    for (int offset = 0; offset < intact.length; offset++) {
      byte[] flipped = intact.clone();
      flipped[offset] ^= (byte) (1 << (offset % 8));
      Files.write(file.path(), flipped);

      assertDamaged(file, "byte " + offset, ParquetFile::verify);
      if (offset >= Tail.MAGIC.length) {
        assertDamaged(file, "byte " + offset, DamageTest::scan);
      }
    }
  }

  @Test
  void aCutIsFoundWhetherOrNotTheTrueLengthIsKnown() throws IOException {
    for (int length = 0; length < intact.length; length += 3) {
      Files.write(file.path(), Arrays.copyOf(intact, length));
      FileSlice shorter = new FileSlice(file.slice().store(), file.slice().path(), 0, length);

      assertDamaged(file, length + " bytes", DamageTest::scan);
      assertDamaged(
          new TestFile(file.path(), shorter, file.summary()), length + " bytes", DamageTest::scan);
    }
  }

  @Test
  void aDamagedPageIsNotCopied() throws IOException {
    intact[40] ^= 1;
    Files.write(file.path(), intact);

    assertDamaged(
        file, "copy", open -> TestFile.create(directory, output -> open.copyTo(output, COLUMNS)));
  }

  @Test
  void aScanFindsDamageThatFollowsAnEarlierScan() throws IOException {
    try (ParquetFile open = ParquetFile.open(file.slice())) {
      scan(open);
    }
    intact[40] ^= 1;
    Files.write(file.path(), intact);

    try (ParquetFile open = ParquetFile.open(file.slice())) {
      assertThatThrownBy(() -> scan(open)).isInstanceOf(DamagedFileException.class);
    }
  }

  @Test
  void aNewerFormatAsksForAnUpgrade() throws IOException {
    ByteSink newer = new ByteSink();
    try (FileBytes bytes = new FileBytes(file.slice())) {
      Tail tail = Tail.read(bytes);
      FileMetaData footer = tail.footer();
      footer.key_value_metadata.get(0).setValue("2");
      newer.write(intact, 0, (int) tail.start());
      Tail.write(newer, newer.size(), tail.keyIndex(), footer);
    }
    Files.write(file.path(), newer.toArray());
    FileSlice slice = new FileSlice(file.slice().store(), file.slice().path(), 0, newer.size());

    assertThatThrownBy(() -> ParquetFile.open(slice))
        .hasMessageContainingAll(slice.path(), "format version 2", "Upgrade");
  }
}
