package dev.landfall.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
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
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.schema.MessageType;

/** Reads Parquet files with parquet-java. */
final class ParquetFiles {
    private ParquetFiles() {}

    static List<JsonNode> rows(Path file) throws IOException {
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

    static MessageType schema(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
            return reader.getFileMetaData().getSchema();
        }
    }

    /** Compares each chunk's statistics with those of its values, and gives the ways in which chunks were encoded. */
    static Set<String> checkStatistics(Path file) throws IOException {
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
                    checkChunk(chunk, columns.getColumnReader(column));
                    encodings.add((chunk.getEncodingStats().hasDictionaryEncodedPages() ? "dictionary" : "")
                            + (chunk.getEncodingStats().hasNonDictionaryEncodedPages() ? "plain" : ""));
                }
            }
        }
        return encodings;
    }

    private static void checkChunk(ColumnChunkMetaData chunk, ColumnReader values) {
        Statistics<?> expected = Statistics.createStats(chunk.getPrimitiveType());
        for (long i = 0; i < chunk.getValueCount(); i++, values.consume()) {
            if (values.getCurrentDefinitionLevel() < values.getDescriptor().getMaxDefinitionLevel()) {
                expected.incrementNumNulls();
                continue;
            }
            switch (chunk.getPrimitiveType().getPrimitiveTypeName()) {
                case BOOLEAN -> expected.updateStats(values.getBoolean());
                case INT32 -> expected.updateStats(values.getInteger());
                case INT64 -> expected.updateStats(values.getLong());
                case FLOAT -> expected.updateStats(values.getFloat());
                case DOUBLE -> expected.updateStats(values.getDouble());
                default -> expected.updateStats(values.getBinary().copy());
            }
        }
        Statistics<?> stored = chunk.getStatistics();
        assertThat(stored.getNumNulls()).as("nulls of %s", chunk).isEqualTo(expected.getNumNulls());
        // Readers do not trust the bounds of a chunk with NaN, and widen a bound of zero to both zeros.
        if (expected.hasNonNullValue() && expected.getNanCount() <= 0) {
            assertThat(bound(stored.genericGetMin())).as("min of %s", chunk).isEqualTo(bound(expected.genericGetMin()));
            assertThat(bound(stored.genericGetMax())).as("max of %s", chunk).isEqualTo(bound(expected.genericGetMax()));
        }
    }

    private static Object bound(Object value) {
        return value instanceof Float || value instanceof Double
                ? (Object) (((Number) value).doubleValue() + 0d)
                : value;
    }
}
