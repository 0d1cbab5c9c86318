package dev.landfall.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.format.Compression;
import dev.landfall.format.FileFormat;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The statistics of floats and doubles as they are stored, before any reader has judged them. */
class FloatStatisticsTest {
    private static final int ROWS_OF_SEVERAL_PAGES = 70_000;
    private static final ColumnType FLOAT = ColumnType.of(ColumnKind.FLOAT).orNull();
    private static final ColumnType DOUBLE = ColumnType.of(ColumnKind.DOUBLE).orNull();
    private static final List<Field> COLUMNS = List.of(
            new Field("float", FLOAT),
            new Field("double", DOUBLE),
            new Field("struct", ColumnType.struct(List.of(new Field("float", FLOAT)))),
            new Field("list", ColumnType.list(DOUBLE)));

    private byte[] file;
    private FileMetaData footer;

    @Test
    void everyColumnHasTheOrderThatAllReadersKnow() throws IOException {
        write(List.of(1.0, 2.0));
        assertThat(footer.getColumn_orders()).hasSize(COLUMNS.size()).allMatch(ColumnOrder::isSetTYPE_ORDER);
        assertBounds(1.0, 2.0);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.0, -0.0})
    void aBoundOfZeroCoversBothZeros(double zero) throws IOException {
        write(List.of(zero));
        assertBounds(-0.0, 0.0);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.0, -0.0})
    void aDictionaryNeverSaysThatAChunkWithNegativeZeroHasNoZero(double zero) throws IOException {
        List<Double> values = new ArrayList<>(Collections.nCopies(ROWS_OF_SEVERAL_PAGES, 1.0));
        values.set(ROWS_OF_SEVERAL_PAGES / 2, zero);
        write(values);
        for (ColumnChunk chunk : chunks()) {
            assertThat(chunk.getMeta_data().getEncodings().contains(Encoding.PLAIN))
                    .as("has pages outside the dictionary")
                    .isEqualTo(Double.compare(zero, 0.0) < 0);
        }
    }

    @Test
    void infinitiesAreBounds() throws IOException {
        write(List.of(1.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY));
        assertBounds(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, ROWS_OF_SEVERAL_PAGES / 2 + 1, ROWS_OF_SEVERAL_PAGES - 1})
    void aNanInAnyPageLeavesItsChunkWithNoBounds(int row) throws IOException {
        List<Double> values = new ArrayList<>(IntStream.range(0, ROWS_OF_SEVERAL_PAGES)
                .mapToObj(i -> i % 1000 == 0 ? null : (Double) (double) i)
                .toList());
        values.set(row, Double.NaN);
        write(values);
        for (ColumnChunk chunk : chunks()) {
            assertThat(pages(chunk)).hasSizeGreaterThan(2);
        }
        assertNoBounds(ROWS_OF_SEVERAL_PAGES / 1000, 1);
    }

    @Test
    void aChunkOfNansAndNullsHasNoBounds() throws IOException {
        write(Arrays.asList(Double.NaN, null, Double.longBitsToDouble(-1)));
        assertNoBounds(1, 2);
    }

    private void assertBounds(Double min, Double max) throws IOException {
        for (ColumnChunk chunk : chunks()) {
            Statistics statistics = chunk.getMeta_data().getStatistics();
            var index = Util.readColumnIndex(at(chunk.getColumn_index_offset()));
            assertThat(List.of(
                            statistics.min_value,
                            statistics.max_value,
                            index.min_values.get(0),
                            index.max_values.get(0)))
                    .map(FloatStatisticsTest::number)
                    .containsExactly(min, max, min, max);
        }
    }

    private void assertNoBounds(long nulls, long nans) throws IOException {
        for (ColumnChunk chunk : chunks()) {
            assertThat(chunk.getMeta_data().getStatistics())
                    .isEqualTo(new Statistics().setNull_count(nulls).setNan_count(nans));
            assertThat(chunk.isSetColumn_index_offset())
                    .as("has an index of bounds")
                    .isFalse();
            for (PageLocation page : pages(chunk)) {
                assertThat(Util.readPageHeader(at(page.getOffset()))
                                .getData_page_header()
                                .getStatistics())
                        .isNull();
            }
        }
    }

    private List<ColumnChunk> chunks() {
        assertThat(footer.getRow_groups()).hasSize(1);
        return footer.getRow_groups().get(0).getColumns();
    }

    private List<PageLocation> pages(ColumnChunk chunk) throws IOException {
        return Util.readOffsetIndex(at(chunk.getOffset_index_offset())).getPage_locations();
    }

    private static Double number(ByteBuffer bytes) {
        bytes.order(ByteOrder.LITTLE_ENDIAN);
        return bytes.remaining() == Float.BYTES ? bytes.getFloat() : bytes.getDouble();
    }

    private InputStream at(long offset) {
        return new ByteArrayInputStream(file, (int) offset, file.length);
    }

    /** One row for each value, which it holds in every column. */
    private void write(List<Double> values) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (FileFormat.Writer writer =
                new ParquetFormat(Compression.NONE).open(COLUMNS, out, ParquetWriter.BUFFER_BYTES)) {
            for (Double value : values) {
                BinaryWriter row = new BinaryWriter();
                add(value, ColumnKind.FLOAT, row);
                add(value, ColumnKind.DOUBLE, row);
                add(value, ColumnKind.FLOAT, row);
                row.writeLong(1);
                add(value, ColumnKind.DOUBLE, row);
                row.writeLong(0);
                writer.write(new BinaryReader().reset(row.array(), 0, row.size()));
            }
            writer.finish();
        }
        file = out.toByteArray();
        int footerEnd = file.length - 8;
        footer = Util.readFileMetaData(at(
                footerEnd - ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(footerEnd)));
    }

    private static void add(Double value, ColumnKind kind, BinaryWriter row) {
        row.writeLong(value == null ? 0 : 1);
        if (value != null && kind == ColumnKind.FLOAT) {
            row.writeFloat(value.floatValue());
        } else if (value != null) {
            row.writeDouble(value);
        }
    }
}
