package dev.nyala.spark.aggregate;

import dev.nyala.schema.ColumnType;
import java.io.Serializable;
import java.util.stream.IntStream;

/** A value computed from each row of a batch. It is null where any of its columns is. */
sealed interface Term extends Serializable {
  ColumnType type();

  /** The places in the batch of the columns that it reads. */
  IntStream inputs();

  /** One column of the batch. */
  record Input(int place, ColumnType type) implements Term {
    @Override
    public IntStream inputs() {
      return IntStream.of(place);
    }
  }

  /** A number as a LongVector holds it. */
  record Constant(long value, ColumnType type) implements Term {
    @Override
    public IntStream inputs() {
      return IntStream.empty();
    }
  }

  /** An operation on doubles, or on unscaled numbers, in which case overflow is an error. */
  record Arithmetic(Operator operator, Term left, Term right, ColumnType type) implements Term {
    @Override
    public IntStream inputs() {
      return IntStream.concat(left.inputs(), right.inputs());
    }
  }

  /** An integer as a DOUBLE. */
  record ToDouble(Term integer) implements Term {
    @Override
    public ColumnType type() {
      return ColumnType.Scalar.DOUBLE;
    }

    @Override
    public IntStream inputs() {
      return integer.inputs();
    }
  }

  /** The same unscaled number, or the same bits, under a type that can hold it. */
  record Widened(Term narrow, ColumnType type) implements Term {
    @Override
    public IntStream inputs() {
      return narrow.inputs();
    }
  }

  /** The operations on two numbers. */
  enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY
  }
}
