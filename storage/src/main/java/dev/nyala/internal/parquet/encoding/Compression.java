package dev.nyala.internal.parquet.encoding;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Zstandard. Its contexts are native memory, so they are pooled and outlive threads. */
public final class Compression {
  private static final int LEVEL = 1;
  private static final int STRING_MATCH_BYTES = 6;

  /** Doubles that stand for decimals, such as prices, share their five lowest bytes. */
  private static final int NUMBER_MATCH_BYTES = 5;

  private static final Queue<ZstdCompressCtx> COMPRESSORS = new ConcurrentLinkedQueue<>();
  private static final Queue<ZstdDecompressCtx> DECOMPRESSORS = new ConcurrentLinkedQueue<>();

  private Compression() {}

  /** Replaces the content of {@code out} with the compressed form of some encoded values. */
  public static void compress(Physical physical, byte[] data, int start, int length, ByteSink out) {
    ZstdCompressCtx idle = COMPRESSORS.poll();
    ZstdCompressCtx context = idle != null ? idle : new ZstdCompressCtx().setLevel(LEVEL);
    try {
      context.setMinMatch(physical == Physical.BYTES ? STRING_MATCH_BYTES : NUMBER_MATCH_BYTES);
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
