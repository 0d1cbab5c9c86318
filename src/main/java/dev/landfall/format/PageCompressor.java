package dev.landfall.format;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import dev.landfall.avro.BinaryWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Compresses the pages of one file, and lends its columns the scratch space to build them in. parquet-java's own
 * codecs need Hadoop.
 */
final class PageCompressor implements AutoCloseable {
    private final Compression compression;
    private final BinaryWriter page = new BinaryWriter();
    private final BinaryWriter compressed = new BinaryWriter();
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

    byte[] compress(BinaryWriter plain) throws IOException {
        return switch (compression) {
            case NONE -> plain.toByteArray();
            case GZIP -> gzip(plain);
            case ZSTD -> zstd(plain);
            case SNAPPY -> {
                byte[] target = room(Snappy.maxCompressedLength(plain.size()));
                yield Arrays.copyOf(target, Snappy.compress(plain.array(), 0, plain.size(), target, 0));
            }
        };
    }

    private static byte[] gzip(BinaryWriter plain) throws IOException {
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(result, 1 << 13)) {
            gzip.write(plain.array(), 0, plain.size());
        }
        return result.toByteArray();
    }

    private byte[] zstd(BinaryWriter plain) {
        if (zstd == null) {
            zstd = new ZstdCompressCtx();
        }
        byte[] target = room(Math.toIntExact(Zstd.compressBound(plain.size())));
        return Arrays.copyOf(target, zstd.compressByteArray(target, 0, target.length, plain.array(), 0, plain.size()));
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
