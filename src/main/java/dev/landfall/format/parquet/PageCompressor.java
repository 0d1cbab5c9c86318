package dev.landfall.format.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.format.Compression;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Compresses the pages of one file, and lends its columns the scratch space to build them in. parquet-java's own
 * codecs need Hadoop.
 */
final class PageCompressor implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 16;
    private static final int KEPT_SCRATCH_BYTES = 2 << 20;

    private final Compression compression;
    private final BinaryWriter page = new BinaryWriter();
    private final BinaryWriter compressed = new BinaryWriter();
    private final List<byte[]> blocks = new ArrayList<>();
    private int keptBytes;
    private int[] numbers = {};
    private @Nullable ZstdCompressCtx zstd;

    PageCompressor(Compression compression) {
        this.compression = compression;
    }

    CompressionCodecName codec() {
        return switch (compression) {
            case NONE -> CompressionCodecName.UNCOMPRESSED;
            case GZIP -> CompressionCodecName.GZIP;
            case ZSTD -> CompressionCodecName.ZSTD;
            case SNAPPY -> CompressionCodecName.SNAPPY;
        };
    }

    BinaryWriter emptyPage() {
        page.truncate(0);
        return page;
    }

    /** Room for {@code count} numbers, valid until the next call of this or of {@link #widen}. */
    int[] numbers(int count) {
        if (numbers.length < count) {
            numbers = new int[count + count / 4];
        }
        return numbers;
    }

    int[] widen(BinaryWriter unsignedBytes) {
        int[] result = numbers(unsignedBytes.size());
        byte[] bytes = unsignedBytes.array();
        for (int i = 0; i < unsignedBytes.size(); i++) {
            result[i] = bytes[i] & 0xff;
        }
        return result;
    }

    /** Compresses what {@link #emptyPage} gave. The result is valid until {@link #releasePages}. */
    BytesInput compressPage() throws IOException {
        BytesInput bytes = compress(page);
        page.clear(KEPT_SCRATCH_BYTES);
        compressed.clear(KEPT_SCRATCH_BYTES);
        numbers = numbers.length > KEPT_SCRATCH_BYTES / Integer.BYTES ? new int[0] : numbers;
        return bytes;
    }

    /** The result is valid until {@link #releasePages}. */
    BytesInput compress(BinaryWriter plain) throws IOException {
        int length = switch (compression) {
            case NONE -> plain.size();
            case GZIP -> gzip(plain);
            case ZSTD -> zstd(plain);
            case SNAPPY ->
                Snappy.compress(plain.array(), 0, plain.size(), room(Snappy.maxCompressedLength(plain.size())), 0);
        };
        return keep((compression == Compression.NONE ? plain : compressed).array(), length);
    }

    /** Pages go into blocks that each row group reuses, so the collector does not copy them while they wait. */
    private BytesInput keep(byte[] bytes, int length) {
        List<BytesInput> pieces = new ArrayList<>(2);
        for (int done = 0; done < length; ) {
            if (keptBytes / BLOCK_BYTES == blocks.size()) {
                blocks.add(new byte[BLOCK_BYTES]);
            }
            byte[] block = blocks.get(keptBytes / BLOCK_BYTES);
            int at = keptBytes % BLOCK_BYTES;
            int piece = Math.min(length - done, BLOCK_BYTES - at);
            System.arraycopy(bytes, done, block, at, piece);
            pieces.add(BytesInput.from(block, at, piece));
            done += piece;
            keptBytes += piece;
        }
        return BytesInput.concat(pieces);
    }

    void releasePages() {
        keptBytes = 0;
    }

    private int gzip(BinaryWriter plain) throws IOException {
        compressed.truncate(0);
        OutputStream result = new OutputStream() {
            @Override
            public void write(int value) {
                compressed.writeByte(value);
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                compressed.writeRaw(bytes, from, length);
            }
        };
        try (GZIPOutputStream gzip = new GZIPOutputStream(result, 1 << 13)) {
            gzip.write(plain.array(), 0, plain.size());
        }
        return compressed.size();
    }

    private int zstd(BinaryWriter plain) {
        if (zstd == null) {
            zstd = new ZstdCompressCtx();
        }
        byte[] target = room(Math.toIntExact(Zstd.compressBound(plain.size())));
        return zstd.compressByteArray(target, 0, target.length, plain.array(), 0, plain.size());
    }

    private byte[] room(int bytes) {
        compressed.truncate(0);
        compressed.reserve(bytes);
        return compressed.array();
    }

    @Override
    public void close() {
        if (zstd != null) {
            zstd.close();
        }
    }
}
