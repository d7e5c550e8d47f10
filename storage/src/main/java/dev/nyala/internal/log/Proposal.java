package dev.nyala.internal.log;

import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericRecord;

/** What a change would commit on top of the state that it was shown. */
public record Proposal(
    String operation, Map<String, String> summary, List<GenericRecord> actions) {}
