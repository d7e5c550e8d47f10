package dev.nyala.spark.read;

import org.apache.spark.sql.SparkSessionExtensions;

/**
 * The rules that make scans faster where the extension is configured. Results are the same without.
 */
public final class ScanRules {
  private ScanRules() {}

  public static scala.runtime.BoxedUnit inject(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(session -> new PlannedQuery.NoteJoins());
    extensions.injectPlannerStrategy(session -> new OnTheDriver());
    return scala.runtime.BoxedUnit.UNIT;
  }
}
