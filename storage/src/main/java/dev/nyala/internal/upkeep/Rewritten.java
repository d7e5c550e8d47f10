package dev.nyala.internal.upkeep;

import dev.nyala.internal.table.RowSet;
import java.io.Serializable;
import java.util.List;

/** The row sets that a task made, and the files that it created for them. */
public record Rewritten(List<RowSet> rowSets, List<String> files) implements Serializable {}
