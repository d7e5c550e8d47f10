package dev.nyala.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nyala.error.InvalidInputException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AllowanceTest {
  private final Allowance allowance = new Allowance("nyala.test.cache.mb", 5);

  @AfterEach
  void clearProperty() {
    System.clearProperty(allowance.property());
  }

  @Test
  void aPropertyGivesWholeMegabytes() {
    assertThat(allowance.bytes()).isEqualTo(5);
    System.setProperty(allowance.property(), " 4096 ");
    assertThat(allowance.bytes()).isEqualTo(4L << 30);
    System.setProperty(allowance.property(), "2g");
    assertThatThrownBy(allowance::bytes)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("nyala.test.cache.mb", "'2g'", "megabytes");
  }
}
