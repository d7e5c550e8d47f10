package dev.nyala.internal.parquet.encoding;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Zstandard. Its contexts are native memory, so they are pooled and outlive threads. */
public final class Compression {
  /** Which repeats are looked for. Frequent bytes get short codes in any case. */
  public enum Repeats {
    OF_TEXT(6, DEFAULT_TABLE),
    /** Doubles that stand for decimals, such as prices, share their five lowest bytes. */
    OF_NUMBERS(5, DEFAULT_TABLE),
    /** Zstandard's least effort. Where it finds little, it is four times as fast. */
    NEARBY(7, 6);

    private final int minBytes;
    private final int tableBits;

    Repeats(int minBytes, int tableBits) {
      this.minBytes = minBytes;
      this.tableBits = tableBits;
    }

    public static Repeats of(Physical physical) {
      return physical == Physical.BYTES ? OF_TEXT : OF_NUMBERS;
    }
  }

  private static final int LEVEL = 1;
  private static final int DEFAULT_TABLE = 0;

  private static final Queue<ZstdCompressCtx> COMPRESSORS = new ConcurrentLinkedQueue<>();
  private static final Queue<ZstdDecompressCtx> DECOMPRESSORS = new ConcurrentLinkedQueue<>();

  private Compression() {}

  /** Replaces the content of {@code out} with the compressed form of some encoded values. */
  public static void compress(Repeats repeats, byte[] data, int start, int length, ByteSink out) {
    ZstdCompressCtx idle = COMPRESSORS.poll();
    ZstdCompressCtx context = idle != null ? idle : new ZstdCompressCtx().setLevel(LEVEL);
    try {
      context.setMinMatch(repeats.minBytes).setHashLog(repeats.tableBits);
      out.truncate(0);
      out.extend(Math.toIntExact(Zstd.compressBound(length)));
      out.truncate(context.compressByteArray(out.data(), 0, out.size(), data, start, length));
    } finally {
      COMPRESSORS.add(context);
    }
  }

  /** Replaces the content of {@code out} with the {@code size} bytes that some bytes stand for. */
  public static void decompress(byte[] data, int start, int length, int size, ByteSink out) {
    ZstdDecompressCtx idle = DECOMPRESSORS.poll();
    ZstdDecompressCtx context = idle != null ? idle : new ZstdDecompressCtx();
    try {
      out.truncate(0);
      out.extend(size);
      out.truncate(context.decompressByteArray(out.data(), 0, size, data, start, length));
    } finally {
      DECOMPRESSORS.add(context);
    }
  }
}
