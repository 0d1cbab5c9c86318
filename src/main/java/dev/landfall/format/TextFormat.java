package dev.landfall.format;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.Printer;
import dev.landfall.table.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** A format of one line a row, compressed as a whole. */
abstract class TextFormat implements FileFormat {
    private static final int FLUSH_BYTES = 1 << 16;
    private static final double TYPICAL_COMPRESSED_RATIO = 0.5;

    private final String extension;
    private final String textContentType;
    private final double uncompressedRatio;
    private final Compression compression;

    TextFormat(String extension, String textContentType, double uncompressedRatio, Compression compression) {
        if (compression == Compression.SNAPPY) {
            throw new IllegalArgumentException("Snappy is for Parquet only");
        }
        this.extension = extension;
        this.textContentType = textContentType;
        this.uncompressedRatio = uncompressedRatio;
        this.compression = compression;
    }

    /** Writes what precedes the first row, and gives the printer of a whole line, which always prints to {@code out}. */
    abstract Printer begin(List<Field> columns, BinaryWriter out);

    @Override
    public Writer open(List<Field> columns, OutputStream file, long bufferBytes) throws IOException {
        CountingStream stored = new CountingStream(file);
        OutputStream compressor = switch (compression) {
            case GZIP -> new GZIPOutputStream(stored, 1 << 13);
            case ZSTD -> new ZstdOutputStreamNoFinalizer(stored);
            default -> stored;
        };
        // A long line is sent on in slices, since its text can be many times the size of its row.
        BinaryWriter text = BinaryWriter.draining(full -> send(full, compressor));
        Printer line = begin(columns, text);
        return new Writer() {
            @Override
            public void write(BinaryReader row) {
                line.print(row, text);
                if (text.size() >= FLUSH_BYTES) {
                    text.drain();
                }
            }

            @Override
            public long size() {
                return stored.getPos() + (compression == Compression.NONE ? text.size() : 0);
            }

            @Override
            public void finish() throws IOException {
                text.drain();
                compressor.close();
            }

            @Override
            public void close() {
                stored.close();
                try {
                    compressor.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    private static void send(BinaryWriter text, OutputStream compressor) {
        try {
            compressor.write(text.array(), 0, text.size());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public long bufferBytes() {
        return 0;
    }

    @Override
    public String suffix() {
        return switch (compression) {
            case GZIP -> extension + ".gz";
            case ZSTD -> extension + ".zst";
            default -> extension;
        };
    }

    @Override
    public String contentType() {
        return switch (compression) {
            case GZIP -> "application/gzip";
            case ZSTD -> "application/zstd";
            default -> textContentType;
        };
    }

    @Override
    public double typicalRatio() {
        return compression == Compression.NONE ? uncompressedRatio : TYPICAL_COMPRESSED_RATIO;
    }
}
