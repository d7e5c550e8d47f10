package dev.nyala.internal.definition;

import java.io.Serializable;

/** A tablet named by what it holds, so that it means the same under any layout. */
public record Slot(Range range, int bucket) implements Serializable {}
