package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.schema.Column;
import dev.nyala.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;

/** The Parquet schema of some columns. Only top-level fields carry ids. */
final class ParquetSchema {
  /** A column chunk's place in the schema. */
  record Leaf(List<String> path, Physical physical) {}

  private static final int MAX_INT32_DIGITS = 9;

  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<Leaf> leaves = new ArrayList<>();

  ParquetSchema(List<Column> columns) {
    elements.add(new SchemaElement("nyala").setNum_children(columns.size()));
    for (Column column : columns) {
      FieldRepetitionType repetition =
          column.nullable() ? FieldRepetitionType.OPTIONAL : FieldRepetitionType.REQUIRED;
      add(List.of(column.name()), column.type(), repetition).setField_id(column.id());
    }
  }

  List<SchemaElement> elements() {
    return elements;
  }

  List<Leaf> leaves() {
    return leaves;
  }

  /** The physical type of a type that is not nested. */
  static Physical physical(ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      if (!decimal.fitsLong()) {
        return Physical.WIDE_DECIMAL;
      }
      return decimal.precision() <= MAX_INT32_DIGITS ? Physical.INT32 : Physical.INT64;
    }
    return switch (scalar(type)) {
      case BOOLEAN -> Physical.BOOLEAN;
      case TINYINT, SMALLINT, INT, DATE -> Physical.INT32;
      case BIGINT, TIMESTAMP, TIMESTAMP_NTZ -> Physical.INT64;
      case FLOAT -> Physical.FLOAT;
      case DOUBLE -> Physical.DOUBLE;
      case STRING, BINARY -> Physical.BYTES;
    };
  }

  private static ColumnType.Scalar scalar(ColumnType type) {
    return type instanceof ColumnType.Varchar ? ColumnType.Scalar.STRING : (ColumnType.Scalar) type;
  }

  private SchemaElement add(List<String> path, ColumnType type, FieldRepetitionType repetition) {
    SchemaElement element = addElement(path, repetition);
    if (type instanceof ColumnType.ArrayOf array) {
      annotate(element.setNum_children(1), LogicalType.LIST(new ListType()), ConvertedType.LIST);
      List<String> list = below(path, "list");
      addElement(list, FieldRepetitionType.REPEATED).setNum_children(1);
      add(below(list, "element"), array.element(), FieldRepetitionType.OPTIONAL);
    } else if (type instanceof ColumnType.MapOf map) {
      annotate(element.setNum_children(1), LogicalType.MAP(new MapType()), ConvertedType.MAP);
      List<String> entry = below(path, "key_value");
      addElement(entry, FieldRepetitionType.REPEATED).setNum_children(2);
      add(below(entry, "key"), map.key(), FieldRepetitionType.REQUIRED);
      add(below(entry, "value"), map.value(), FieldRepetitionType.OPTIONAL);
    } else if (type instanceof ColumnType.StructOf struct) {
      element.setNum_children(struct.fields().size());
      for (ColumnType.Field field : struct.fields()) {
        add(below(path, field.name()), field.type(), FieldRepetitionType.OPTIONAL);
      }
    } else {
      Physical physical = physical(type);
      leaves.add(new Leaf(path, physical));
      annotateLeaf(element.setType(physical.type()), type);
    }
    return element;
  }

  private SchemaElement addElement(List<String> path, FieldRepetitionType repetition) {
    SchemaElement element =
        new SchemaElement(path.get(path.size() - 1)).setRepetition_type(repetition);
    elements.add(element);
    return element;
  }

  private static void annotateLeaf(SchemaElement element, ColumnType type) {
    if (type instanceof ColumnType.Decimal decimal) {
      element.setPrecision(decimal.precision()).setScale(decimal.scale());
      annotate(
          element,
          LogicalType.DECIMAL(new DecimalType(decimal.scale(), decimal.precision())),
          ConvertedType.DECIMAL);
      if (!decimal.fitsLong()) {
        element.setType_length(Physical.WIDE_DECIMAL_BYTES);
      }
      return;
    }
    switch (scalar(type)) {
      case TINYINT ->
          annotate(element, LogicalType.INTEGER(new IntType((byte) 8, true)), ConvertedType.INT_8);
      case SMALLINT ->
          annotate(
              element, LogicalType.INTEGER(new IntType((byte) 16, true)), ConvertedType.INT_16);
      case STRING -> annotate(element, LogicalType.STRING(new StringType()), ConvertedType.UTF8);
      case DATE -> annotate(element, LogicalType.DATE(new DateType()), ConvertedType.DATE);
      case TIMESTAMP, TIMESTAMP_NTZ -> {
        TimestampType micros =
            new TimestampType(
                type == ColumnType.Scalar.TIMESTAMP, TimeUnit.MICROS(new MicroSeconds()));
        annotate(element, LogicalType.TIMESTAMP(micros), ConvertedType.TIMESTAMP_MICROS);
      }
      case BOOLEAN, INT, BIGINT, FLOAT, DOUBLE, BINARY -> {}
    }
  }

  private static void annotate(
      SchemaElement element, LogicalType logical, ConvertedType converted) {
    element.setLogicalType(logical).setConverted_type(converted);
  }

  private static List<String> below(List<String> path, String name) {
    return Stream.concat(path.stream(), Stream.of(name)).toList();
  }
}
