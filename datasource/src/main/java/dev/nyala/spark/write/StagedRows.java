package dev.nyala.spark.write;

import dev.nyala.internal.write.Staged;
import dev.nyala.spark.session.Packed;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** What a task tells the driver. Only files that such a message names are ever committed. */
public final class StagedRows implements WriterCommitMessage {
  private static final long serialVersionUID = 1L;

  private final Packed<Staged> staged;

  public StagedRows(Staged staged) {
    this.staged = new Packed<>(staged);
  }

  /** The tasks' files. Tasks that did not finish have no message. */
  public static List<Staged> of(@Nullable WriterCommitMessage[] messages) {
    return Arrays.stream(messages)
        .filter(Objects::nonNull)
        .map(message -> ((StagedRows) message).staged.value())
        .toList();
  }
}
