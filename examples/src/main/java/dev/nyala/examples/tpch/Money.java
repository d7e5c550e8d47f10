package dev.nyala.examples.tpch;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The column type of TPC-H's prices, quantities and rates. */
public enum Money {
  DECIMAL,
  DOUBLE;

  DataType type() {
    return this == DECIMAL ? DataTypes.createDecimalType(12, 2) : DataTypes.DoubleType;
  }
}
