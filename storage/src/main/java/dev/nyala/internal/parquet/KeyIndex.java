package dev.nyala.internal.parquet;

import dev.nyala.internal.parquet.encoding.ByteSink;
import dev.nyala.internal.parquet.encoding.ByteSource;
import dev.nyala.internal.parquet.encoding.Physical;
import dev.nyala.internal.parquet.encoding.ValueCodec;
import dev.nyala.internal.vector.BytesVector;
import dev.nyala.schema.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.Encoding;

/**
 * Which key page holds a key.
 *
 * @param keyIds the key columns; none if the file has no key
 * @param keys the first encoded key of each key page, then the file's last; none without rows
 */
record KeyIndex(List<Integer> keyIds, BytesVector keys) {
  static KeyIndex read(ByteSource in) {
    List<Integer> keyIds = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      keyIds.add(in.readInt());
    }
    int count = in.readInt();
    BytesVector keys = new BytesVector(count);
    if (count > 0) {
      new ValueCodec().decode(Encoding.DELTA_BYTE_ARRAY, Physical.BYTES, in, count, keys);
    }
    return new KeyIndex(List.copyOf(keyIds), keys);
  }

  void write(ByteSink out) {
    out.writeInt(keyIds.size());
    keyIds.forEach(out::writeInt);
    out.writeInt(keys.size());
    if (keys.size() > 0) {
      new ValueCodec().encode(Encoding.DELTA_BYTE_ARRAY, Physical.BYTES, keys, 0, keys.size(), out);
    }
  }

  Bytes minKey() {
    return keys.size() == 0 ? Bytes.EMPTY : keys.get(0);
  }

  Bytes maxKey() {
    return keys.size() == 0 ? Bytes.EMPTY : keys.get(keys.size() - 1);
  }

  /** The only page that can hold a key, which is not before {@code firstPage}; or -1. */
  int pageOf(BytesVector wanted, int row, int firstPage) {
    int last = keys.size() - 1;
    if (last < 0 || keys.compare(last, wanted, row) < 0) {
      return -1;
    }
    int low = firstPage;
    int high = last;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (keys.compare(middle, wanted, row) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  /** Whether a key that is not below a page's first key belongs to that page. */
  boolean reaches(int page, BytesVector wanted, int row) {
    int order = keys.compare(page + 1, wanted, row);
    return order > 0 || (order == 0 && page + 2 == keys.size());
  }
}
