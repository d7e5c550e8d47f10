package dev.nyala.spark.session;

import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** The figures that scans and writes show in the Spark UI. Spark makes each by its class's name. */
public final class Metrics {
  private Metrics() {}

  /** A sum over tasks, or one figure from the driver. */
  public abstract static class Metric extends CustomSumMetric {
    private final String name;
    private final String description;

    Metric(String name, String description) {
      this.name = name;
      this.description = description;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return description;
    }

    public CustomTaskMetric of(long value) {
      return new Reading(name, value);
    }
  }

  private record Reading(String name, long value) implements CustomTaskMetric {}

  /** The tablets left after pruning. */
  public static final class TabletsRead extends Metric {
    public TabletsRead() {
      super("tabletsRead", "tablets read");
    }
  }

  /** The table's tablets, empty ones included. */
  public static final class TabletsTotal extends Metric {
    public TabletsTotal() {
      super("tabletsTotal", "tablets in table");
    }
  }

  /** The rows that passed the pushed filters, before any aggregation. */
  public static final class RowsRead extends Metric {
    public RowsRead() {
      super("rowsRead", "rows read");
    }
  }

  /** What tasks fetched from files. */
  public static final class BytesRead extends Metric {
    public BytesRead() {
      super("bytesRead", "bytes read");
    }
  }

  /** Rows whose key was new. */
  public static final class RowsInserted extends Metric {
    public RowsInserted() {
      super("rowsInserted", "rows inserted");
    }
  }

  /** Rows that were replaced. */
  public static final class RowsUpdated extends Metric {
    public RowsUpdated() {
      super("rowsUpdated", "rows updated");
    }
  }

  /** Rows that were removed. */
  public static final class RowsDeleted extends Metric {
    public RowsDeleted() {
      super("rowsDeleted", "rows deleted");
    }
  }

  /** Rows that an ignoring operation passed over. */
  public static final class RowsSkipped extends Metric {
    public RowsSkipped() {
      super("rowsSkipped", "rows skipped");
    }
  }

  /** Rows that went to the bad rows' path. */
  public static final class RowsRefused extends Metric {
    public RowsRefused() {
      super("rowsRefused", "rows refused");
    }
  }
}
