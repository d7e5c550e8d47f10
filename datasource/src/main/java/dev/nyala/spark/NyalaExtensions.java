package dev.nyala.spark;

import dev.nyala.spark.read.ScanRules;
import dev.nyala.spark.rowlevel.InsertOnlyMerge;
import dev.nyala.spark.rowlevel.MergeShortcuts;
import dev.nyala.spark.session.Sessions;
import dev.nyala.spark.sql.RewritingParser;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.Function1;
import scala.runtime.BoxedUnit;

/**
 * Adds Impala's statements for Kudu tables to Spark SQL, and faster plans for MERGE, joins and
 * lookups. Name this class in {@code spark.sql.extensions}, in any order with other extensions.
 */
public final class NyalaExtensions implements Function1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    Sessions.checkVersion();
    extensions.injectParser(RewritingParser::around);
    extensions.injectPostHocResolutionRule(session -> new InsertOnlyMerge());
    // The only hook between Spark's own rewrite of MERGE and the optimiser.
    extensions.injectPlanNormalizationRule(session -> new MergeShortcuts());
    return ScanRules.inject(extensions);
  }
}
