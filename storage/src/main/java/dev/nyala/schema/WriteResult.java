package dev.nyala.schema;

import java.io.Serializable;

/**
 * What a write did. Rows count as if they had been written one at a time.
 *
 * @param version the table's version after it
 * @param skipped rows that an IGNORE operation left without effect
 * @param refused rows that were set aside instead of failing the write
 */
public record WriteResult(
    long version, long inserted, long updated, long deleted, long skipped, long refused)
    implements Serializable {}
