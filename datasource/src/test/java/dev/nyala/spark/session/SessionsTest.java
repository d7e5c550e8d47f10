package dev.nyala.spark.session;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class SessionsTest {
  @Test
  void anotherSparkGetsAPlainMessage() {
    assertThatThrownBy(() -> Sessions.checkVersion("3.5.10"))
        .hasMessageContainingAll("Spark 4.0 to 4.3", "this is Spark 3.5.10");
  }
}
