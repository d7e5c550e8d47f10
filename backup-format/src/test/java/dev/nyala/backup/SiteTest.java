package dev.nyala.backup;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a site of its own. */
abstract class SiteTest {
  @TempDir Path directory;
  Site site;

  @BeforeEach
  void openSite() {
    site = new Site(directory);
  }
}
