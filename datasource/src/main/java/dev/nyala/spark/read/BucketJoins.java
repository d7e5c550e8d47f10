package dev.nyala.spark.read;

import dev.nyala.spark.session.Sessions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.internal.SQLConf;

/** Spark's settings for joining tables bucket by bucket. */
final class BucketJoins {
  private static final String ENABLED = "spark.sql.sources.v2.bucketing.enabled";
  private static final String PUSH_VALUES = "spark.sql.sources.v2.bucketing.pushPartValues.enabled";

  /** Spark reads this as true. The spelling tells it from the user's own setting. */
  private static final String BY_EXTENSION = "tRuE";

  private BucketJoins() {}

  static boolean areOnAndSafe() {
    return SQLConf.get().v2BucketingEnabled() && areSafe();
  }

  private static boolean areSafe() {
    SQLConf settings = SQLConf.get();
    // The last setting has another name in later versions, which never reach it.
    return !misplacesBuckets()
        || !(settings.v2BucketingPushPartValuesEnabled()
            || settings.v2BucketingAllowJoinKeysSubsetOfPartitionKeys());
  }

  static boolean wereAskedFor() {
    return SQLConf.get().contains(ENABLED)
        && !SQLConf.get().getConfString(ENABLED).equals(BY_EXTENSION);
  }

  /**
   * These versions push a join's list of buckets into every scan beneath it, even that of a
   * broadcast table, which then loses the rows of its other buckets.
   */
  private static boolean misplacesBuckets() {
    return Sessions.isSpark("4.0") || Sessions.isSpark("4.1");
  }

  /** An optimiser rule that changes no plan, and fills in the settings that the user left out. */
  static final class TurnOn extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
      SQLConf settings = SQLConf.get();
      if (misplacesBuckets() && !settings.contains(PUSH_VALUES)) {
        settings.setConfString(PUSH_VALUES, "false");
      }
      if (!settings.contains(ENABLED) && areSafe()) {
        settings.setConfString(ENABLED, BY_EXTENSION);
      } else if (!areSafe() && !wereAskedFor()) {
        // The user has turned the push on, and other connectors would lose rows by our choice.
        settings.unsetConf(ENABLED);
      }
      return plan;
    }
  }
}
