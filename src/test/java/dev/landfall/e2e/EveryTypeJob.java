package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.e2e.EveryType.Column;
import dev.landfall.testing.AvroMessages;
import dev.landfall.testing.DuckDb;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.LandedFiles.DataFile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.io.LocalInputFile;
import org.duckdb.DuckDBAppender;

/** Produces {@link EveryType} records to four partitions, and compares every value of a landing with them. */
final class EveryTypeJob implements AutoCloseable {
    static final int PARTITIONS = 4;
    static final int VALUE_ID = 7;
    static final int KEY_ID = 8;

    /** A topic, and the IDs that its messages carry. */
    record Topic(String name, int keyId, int valueId) {}

    private final long seed = Long.getLong("seed", 20_250_121);
    private final int count;
    private final DuckDb duck = new DuckDb();
    private final Path catalog = AvroMessages.catalog(Map.of(VALUE_ID, EveryType.VALUE, KEY_ID, EveryType.KEY));

    EveryTypeJob(int count) throws SQLException {
        this.count = count;
        System.out.println("-Dseed=" + seed);
        duck.run("CREATE TABLE expected (" + each(column -> column.name() + " VARCHAR") + ")");
        try (DuckDBAppender rows = duck.connection().createAppender("expected")) {
            for (long id = 0; id < count; id++) {
                GenericRecord record = EveryType.record(seed, id);
                rows.beginRow();
                for (Column column : EveryType.COLUMNS) {
                    Object value = record.get(column.name());
                    rows.append(value == null ? null : column.text().apply(value));
                }
                rows.endRow();
            }
        }
    }

    /** The converters' settings for a topic with {@link #KEY_ID} and {@link #VALUE_ID}. */
    Map<String, String> catalogSettings() {
        return Sinks.avro("schema.catalog.url", catalog);
    }

    void produce(List<Topic> topics) {
        try (var producer = KafkaBroker.shared().producer()) {
            for (long id = 0; id < count; id++) {
                byte[] value = AvroMessages.framed(0, EveryType.record(seed, id));
                for (Topic topic : topics) {
                    byte[] key = AvroMessages.framed(topic.keyId(), AvroMessages.record(EveryType.KEY, id));
                    byte[] framed = ByteBuffer.wrap(value.clone())
                            .putInt(1, topic.valueId())
                            .array();
                    producer.send(new ProducerRecord<>(topic.name(), (int) (id % PARTITIONS), key, framed));
                }
            }
        }
    }

    List<DataFile> verify(LandedFiles target, String format) throws IOException {
        List<DataFile> files = target.check();
        files.forEach(EveryTypeJob::checkColumns);
        String paths =
                files.stream().map(file -> DuckDb.literal(file.path())).toList().toString();
        switch (format) {
            case "csv" ->
                compare(
                        files.stream()
                                .map(file -> "FROM " + file.relation())
                                .collect(Collectors.joining(" UNION ALL ")),
                        EveryTypeJob::sameText);
            case "json" -> compare(jsonAsText(paths), EveryTypeJob::sameText);
            default -> {
                String rows = "FROM read_parquet(" + paths + ")";
                assertThat(duck.column("SELECT column_type FROM (DESCRIBE " + rows + ")"))
                        .containsExactlyElementsOf(
                                EveryType.COLUMNS.stream().map(Column::duckType).toList());
                compare(rows, EveryTypeJob::sameTyped);
                compareThroughAvro(files);
            }
        }
        return files;
    }

    private static int mostBytes(JsonNode column) {
        return switch (column.get("type").asText()) {
            case "BOOLEAN", "INT1" -> 1;
            case "INT2" -> 2;
            case "INT4", "REAL4" -> 4;
            case "INT8", "REAL8" -> 8;
            case "STRING" -> 4 * column.get("length").asInt();
            default -> column.get("length").asInt();
        };
    }

    private static void checkColumns(DataFile file) {
        List<String> described = new ArrayList<>();
        for (JsonNode column : file.dfm().at("/dataInfo/columns")) {
            assertThat(column.get("width").asInt()).as(column.toString()).isEqualTo(mostBytes(column));
            assertThat(column.get("ordinal").asInt()).isEqualTo(described.size() + 1);
            described.add(Stream.of("name", "type", "length", "precision", "scale", "primaryKeyPos")
                    .map(key -> column.get(key).asText())
                    .collect(Collectors.joining(" ")));
        }
        assertThat(described)
                .containsExactlyElementsOf(EveryType.COLUMNS.stream()
                        .map(column -> column.name() + " " + column.dfm()
                                + (column.name().equals("id") ? " 1" : " 0"))
                        .toList());
        assertThat(file.dfm().at("/dataInfo/tableVersion").asInt()).isEqualTo(1);
        assertThat(file.dfm().at("/fileInfo/errorCount").asInt(-1)).isZero();
    }

    /** DuckDB's JSON parser rounds a decimal to a double, so those are cut from the line. */
    private static String jsonAsText(String paths) {
        String types = each(
                column -> "\"" + column.name() + (column.dfm().startsWith("CLOB") ? "\":\"JSON\"" : "\":\"VARCHAR\""));
        String values = each(column -> (column.dfm().startsWith("NUMERIC")
                        ? "nullif(regexp_extract(json, '\"" + column.name() + "\":([^,]*)', 1), 'null')"
                        : "parsed." + column.name() + "::VARCHAR")
                + " AS " + column.name());
        return "SELECT " + values + " FROM (SELECT json, json_transform_strict(json, '{" + types
                + "}') AS parsed FROM read_ndjson_objects(" + paths + ", maximum_object_size = 33554432))";
    }

    private static String sameText(Column column) {
        String cast = column.dfm().startsWith("REAL") ? "::" + column.duckType() : "";
        return "landed.@" + cast + " IS NOT DISTINCT FROM expected.@" + cast;
    }

    private static String sameTyped(Column column) {
        if (column.name().equals("c_union")) {
            return "coalesce(to_json(landed.@.member0), to_json(landed.@.member1))::VARCHAR IS NOT DISTINCT FROM expected.@";
        }
        String text = column.duckType().equals("BLOB")
                ? "unhex(expected.@)"
                : column.dfm().startsWith("CLOB") ? "expected.@::JSON" : "expected.@";
        return "landed.@ IS NOT DISTINCT FROM " + text + "::" + column.duckType();
    }

    /** @param same a SQL condition, with @ for the column's name */
    private void compare(String rows, Function<Column, String> same) {
        String differences =
                each(column -> ("CASE WHEN NOT (" + same.apply(column) + ") THEN concat('@ of ', expected.id, ' is ',"
                                + " left(landed.@::VARCHAR, 80), ', not ', left(expected.@, 80)) END")
                        .replace("@", column.name()));
        assertThat(duck.rows("SELECT count(*), count(DISTINCT expected.id), min(nullif(concat_ws('; ', " + differences
                                + "), ''))" + " FROM (" + rows
                                + ") landed LEFT JOIN expected ON landed.id::VARCHAR = expected.id")
                        .get(0))
                .as("rows, distinct records, and a difference")
                .containsExactly(String.valueOf(count), String.valueOf(count), null);
    }

    private void compareThroughAvro(List<DataFile> files) throws IOException {
        Set<Object> ids = new HashSet<>();
        for (DataFile file : files) {
            try (ParquetReader<GenericRecord> reader = AvroParquetReader.<GenericRecord>builder(
                            new LocalInputFile(file.path()), new PlainParquetConfiguration())
                    .withDataModel(new GenericData())
                    .build()) {
                for (GenericRecord row = reader.read(); row != null; row = reader.read()) {
                    ids.add(row.get("id"));
                    compareRow(row);
                }
            }
        }
        assertThat(ids.size()).isEqualTo(count);
    }

    private void compareRow(GenericRecord row) {
        GenericRecord sent = EveryType.record(seed, (long) row.get("id"));
        for (Column column : EveryType.COLUMNS) {
            Object value = sent.get(column.name());
            Object expected =
                    value == null ? null : EveryType.comparable(column.stored().apply(value));
            Object landed = EveryType.comparable(row.get(column.name()));
            if (column.dfm().startsWith("NUMERIC")) {
                expected = unscaled(expected);
                landed = unscaled(landed);
            }
            if (!Objects.equals(landed, expected)) {
                throw new AssertionError(
                        column.name() + " of " + row.get("id") + " is " + landed + ", not " + expected);
            }
        }
    }

    /** Parquet pads a decimal to its column's width. */
    private static BigInteger unscaled(Object value) {
        return value instanceof ByteBuffer bytes
                ? new BigInteger(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining())
                : null;
    }

    private static String each(Function<Column, String> sql) {
        return EveryType.COLUMNS.stream().map(sql).collect(Collectors.joining(", "));
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }
}
