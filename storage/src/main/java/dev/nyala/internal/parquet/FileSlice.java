package dev.nyala.internal.parquet;

import dev.nyala.internal.io.FileStore;
import java.io.Serializable;

/** The place of one whole Parquet file, which may be a part of a larger file. */
public record FileSlice(FileStore store, String path, long offset, long length)
    implements Serializable {}
