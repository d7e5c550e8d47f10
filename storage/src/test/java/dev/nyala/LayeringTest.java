package dev.nyala;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final JavaClasses STORAGE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.nyala");

  /** Each may use only those after it. */
  private static final List<String> LAYERS =
      Stream.of(
              Stream.of("client"),
              Stream.of(
                      "store",
                      "repartition",
                      "write",
                      "upkeep",
                      "scan",
                      "table",
                      "catalog",
                      "log",
                      "parquet",
                      "partition",
                      "definition",
                      "condition",
                      "key",
                      "vector",
                      "io",
                      "task")
                  .map("internal."::concat),
              Stream.of("filter", "schema", "error"))
          .flatMap(names -> names)
          .map("dev.nyala.%s.."::formatted)
          .toList();

  @Test
  void packagesDependOneWay() {
    for (int layer = 1; layer < LAYERS.size(); layer++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(layer))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(LAYERS.subList(0, layer).toArray(String[]::new))
          .check(STORAGE);
    }
    noClasses().should().resideOutsideOfPackages(LAYERS.toArray(String[]::new)).check(STORAGE);
  }

  @Test
  void storageKnowsNothingOfSpark() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(STORAGE);
  }
}
