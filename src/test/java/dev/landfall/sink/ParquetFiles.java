package dev.landfall.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.format.LandedValues;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;

/** Reads Parquet files with parquet-java. */
public final class ParquetFiles {
    private static final int INDEX_TEXT_BYTES = 64;
    private static final int STATISTICS_TEXT_BYTES = 256;

    private ParquetFiles() {}

    public static List<JsonNode> rows(Path file) throws IOException {
        List<JsonNode> rows = new ArrayList<>();
        try (ParquetReader<GenericRecord> reader = AvroParquetReader.<GenericRecord>builder(new LocalInputFile(file))
                .withDataModel(Data.MODEL)
                .build()) {
            for (GenericRecord row = reader.read(); row != null; row = reader.read()) {
                rows.add(LandedValues.fromAvro(row.getSchema(), row));
            }
        }
        return rows;
    }

    public static MessageType schema(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            return reader.getFileMetaData().getSchema();
        }
    }

    /** Compares each chunk's and page's statistics with its values, and gives the ways in which chunks were encoded. */
    public static Set<String> checkStatistics(Path file) throws IOException {
        Set<String> encodings = new HashSet<>();
        ParquetReadOptions options =
                ParquetReadOptions.builder().usePageChecksumVerification(true).build();
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file), options)) {
            MessageType schema = reader.getFileMetaData().getSchema();
            for (BlockMetaData group : reader.getRowGroups()) {
                ColumnReadStoreImpl columns = new ColumnReadStoreImpl(
                        reader.readNextRowGroup(),
                        new GroupRecordConverter(schema).getRootConverter(),
                        schema,
                        reader.getFileMetaData().getCreatedBy());
                for (ColumnChunkMetaData chunk : group.getColumns()) {
                    ColumnDescriptor column =
                            schema.getColumnDescription(chunk.getPath().toArray());
                    checkChunk(chunk, columns.getColumnReader(column), reader);
                    encodings.add((chunk.getEncodingStats().hasDictionaryEncodedPages() ? "dictionary" : "")
                            + (chunk.getEncodingStats().hasNonDictionaryEncodedPages() ? "plain" : ""));
                }
            }
        }
        return encodings;
    }

    private static void checkChunk(ColumnChunkMetaData chunk, ColumnReader values, ParquetFileReader reader)
            throws IOException {
        PrimitiveType type = chunk.getPrimitiveType();
        List<Statistics<?>> pages = statisticsOfPages(chunk, values, reader.readOffsetIndex(chunk));
        Statistics<?> whole = Statistics.createStats(type);
        pages.forEach(whole::mergeStatistics);
        check(chunk.toString(), chunk.getStatistics(), whole, STATISTICS_TEXT_BYTES);
        if (whole.getNanCount() > 0) {
            return;
        }
        ColumnIndex index = reader.readColumnIndex(chunk);
        for (int page = 0; page < pages.size(); page++) {
            Statistics.Builder stored = Statistics.getBuilderForReading(type)
                    .withNumNulls(index.getNullCounts().get(page));
            if (!index.getNullPages().get(page)) {
                stored.withMin(Binary.fromConstantByteBuffer(
                                        index.getMinValues().get(page))
                                .getBytes())
                        .withMax(Binary.fromConstantByteBuffer(
                                        index.getMaxValues().get(page))
                                .getBytes());
            }
            check("page " + page + " of " + chunk, stored.build(), pages.get(page), INDEX_TEXT_BYTES);
        }
    }

    private static List<Statistics<?>> statisticsOfPages(
            ColumnChunkMetaData chunk, ColumnReader values, OffsetIndex offsets) {
        List<Statistics<?>> pages = new ArrayList<>();
        long row = -1;
        for (long i = 0; i < chunk.getValueCount(); i++, values.consume()) {
            row += values.getCurrentRepetitionLevel() == 0 ? 1 : 0;
            if (pages.size() < offsets.getPageCount() && row == offsets.getFirstRowIndex(pages.size())) {
                pages.add(Statistics.createStats(chunk.getPrimitiveType()));
            }
            Statistics<?> page = pages.get(pages.size() - 1);
            if (values.getCurrentDefinitionLevel() < values.getDescriptor().getMaxDefinitionLevel()) {
                page.incrementNumNulls();
                continue;
            }
            switch (chunk.getPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> page.updateStats(values.getBoolean());
                case INT32 -> page.updateStats(values.getInteger());
                case INT64 -> page.updateStats(values.getLong());
                case FLOAT -> page.updateStats(values.getFloat());
                case DOUBLE -> page.updateStats(values.getDouble());
                default -> page.updateStats(values.getBinary().copy());
            }
        }
        assertThat(pages).hasSize(offsets.getPageCount());
        return pages;
    }

    private static void check(String what, Statistics<?> stored, Statistics<?> expected, int textBytes) {
        assertThat(stored.getNumNulls()).as("nulls of %s", what).isEqualTo(expected.getNumNulls());
        // Readers do not trust the bounds of a chunk with NaN, and widen a bound of zero to both zeros.
        if (expected.hasNonNullValue() && expected.getNanCount() <= 0) {
            checkBound("min of " + what, stored.genericGetMin(), expected.genericGetMin(), -1, textBytes);
            checkBound("max of " + what, stored.genericGetMax(), expected.genericGetMax(), 1, textBytes);
        }
    }

    /** A text longer than {@code textBytes} is cut, to a bound on this side of it. */
    private static void checkBound(String what, Object stored, Object expected, int side, int textBytes) {
        if (expected instanceof Binary text && text.length() > textBytes) {
            byte[] cut = ((Binary) stored).getBytes();
            assertThat(cut)
                    .as(what)
                    .hasSizeLessThanOrEqualTo(textBytes)
                    .startsWith(Arrays.copyOf(text.getBytes(), textBytes / 2));
            assertThat(Integer.signum(Arrays.compareUnsigned(cut, text.getBytes())))
                    .as(what)
                    .isEqualTo(side);
        } else {
            assertThat(bound(stored)).as(what).isEqualTo(bound(expected));
        }
    }

    private static Object bound(Object value) {
        return value instanceof Float || value instanceof Double
                ? (Object) (((Number) value).doubleValue() + 0d)
                : value;
    }
}
