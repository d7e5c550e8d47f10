package dev.nyala.spark.read;

import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.BoxedUnit;

/**
 * The rules that make scans faster where the extension is configured. Results are the same without.
 */
public final class ScanRules {
  private ScanRules() {}

  public static BoxedUnit inject(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(session -> new BucketJoins.TurnOn());
    extensions.injectPreCBORule(session -> new PlannedQuery.NoteJoins());
    extensions.injectRuntimeOptimizerRule(session -> new SortFewGroups());
    extensions.injectQueryPostPlannerStrategyRule(session -> new FewTasks());
    extensions.injectPlannerStrategy(OnTheDriver::new);
    return BoxedUnit.UNIT;
  }
}
