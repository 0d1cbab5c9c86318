package dev.landfall.format.parquet;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.format.Compression;
import dev.landfall.format.CountingStream;
import dev.landfall.format.FileFormat;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;

/**
 * Writes one Parquet file. We fill the pages, which costs a fraction of parquet-java's column writers, and its file
 * writer adds the headers, indexes and footer.
 */
final class ParquetWriter implements FileFormat.Writer {
    /** A row group is held, compressed, until it is complete, so this bounds a writer's memory. */
    private static final long ROW_GROUP_BYTES = 24 << 20;

    /** What the open pages of all columns may hold together, and likewise their dictionaries. */
    private static final int SHARED_BYTES = 8 << 20;

    /** With the rows that come before the next check, a page fits a buffer of 128 KiB. */
    private static final int MAX_PAGE_BYTES = 88 << 10;

    private static final int MAX_DICTIONARY_BYTES = 1 << 20;
    private static final int MIN_COLUMN_BYTES = 1 << 10;
    private static final int CHECK_EVERY_BYTES = 1 << 15;
    private static final int INDEX_TEXT_BYTES = 64;
    private static final int STATISTICS_TEXT_BYTES = 256;

    private final List<Field> columns;
    private final OutputStream buffered;
    private final CountingStream stored;
    private final ParquetFileWriter file;
    private final PageCompressor compressor;
    private final List<ColumnChunk> chunks;
    private final Shredder shredder;
    private long groupRows;
    private long groupBytes;
    private int uncheckedBytes;

    ParquetWriter(List<Field> columns, Compression compression, OutputStream out) throws IOException {
        this.columns = columns;
        MessageType schema = ParquetSchemas.of(columns);
        buffered = new BufferedOutputStream(out);
        stored = new CountingStream(buffered);
        file = new ParquetFileWriter(
                new Output(stored),
                schema,
                ParquetFileWriter.Mode.CREATE,
                ROW_GROUP_BYTES,
                0,
                INDEX_TEXT_BYTES,
                STATISTICS_TEXT_BYTES,
                true);
        file.start();
        compressor = new PageCompressor(compression);
        int share = Math.max(MIN_COLUMN_BYTES, SHARED_BYTES / schema.getPaths().size());
        chunks = schema.getColumns().stream()
                .map(column -> new ColumnChunk(
                        column, compressor, Math.min(share, MAX_PAGE_BYTES), Math.min(share, MAX_DICTIONARY_BYTES)))
                .toList();
        shredder = new Shredder(ColumnType.struct(columns), false, 0, 0, chunks.iterator());
    }

    @Override
    public void write(BinaryReader row) throws IOException {
        uncheckedBytes += row.remaining();
        shredder.write(row, 0);
        groupRows++;
        if (uncheckedBytes >= CHECK_EVERY_BYTES) {
            uncheckedBytes = 0;
            groupBytes = 0;
            long heldBytes = 0;
            for (ColumnChunk chunk : chunks) {
                chunk.endPageIfFull(groupRows);
                groupBytes += chunk.compressedBytes();
                heldBytes += chunk.heldBytes();
            }
            if (heldBytes >= ROW_GROUP_BYTES) {
                endRowGroup();
            }
        }
    }

    private void endRowGroup() throws IOException {
        file.startBlock(groupRows);
        for (ColumnChunk chunk : chunks) {
            chunk.writeTo(file, groupRows);
        }
        file.endBlock();
        compressor.releasePages();
        groupRows = 0;
        groupBytes = 0;
    }

    @Override
    public long size() {
        return stored.getPos() + groupBytes;
    }

    @Override
    public void finish() throws IOException {
        if (groupRows > 0) {
            endRowGroup();
        }
        file.end(FooterSchema.of(columns));
        buffered.flush();
    }

    @Override
    public void close() {
        compressor.close();
    }

    private record Output(PositionOutputStream stream) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSizeHint) {
            return stream;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSizeHint) {
            return stream;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
