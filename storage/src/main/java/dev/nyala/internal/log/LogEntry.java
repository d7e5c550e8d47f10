package dev.nyala.internal.log;

import java.util.List;
import org.apache.avro.generic.GenericRecord;

/**
 * The content of a commit or checkpoint file.
 *
 * @param lineage starts with the commit's own id
 */
record LogEntry(CommitInfo info, Lineage lineage, List<GenericRecord> actions) {}
