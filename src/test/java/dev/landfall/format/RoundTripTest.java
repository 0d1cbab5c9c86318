package dev.landfall.format;

import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.landfall.converter.LandfallAvroConverter;
import dev.landfall.sink.Data;
import dev.landfall.sink.ParquetFiles;
import dev.landfall.sink.TestSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random schemas and values go through the converter and the sink, and other programs read them back. */
class RoundTripTest {
    private static final String[] CODECS = {"snappy", "none", "gzip", "zstd"};

    @TempDir
    Path dir;

    static LongStream seeds() {
        long first = Long.getLong("landfall.seed", 0);
        return LongStream.range(first, first + Long.getLong("landfall.schemas", 40));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void json(long seed) throws IOException {
        RandomRows random = new RandomRows(seed, 3);
        List<GenericData.Record> rows = random.rows(40, 40);

        Path file = landByBothPaths(random.schema, rows, "format=json");

        checkAll(rows, Files.readAllLines(file).stream().map(TestSink::json).toList(), false);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void csv(long seed) throws IOException {
        RandomRows random = new RandomRows(seed, 2);
        List<GenericData.Record> rows = random.rows(40, 40);
        String delimiter = seed % 3 == 0 ? "," : seed % 3 == 1 ? "|" : "\t";
        String escape = seed % 2 == 0 ? "\"" : "\\";

        Path file = landByBothPaths(
                random.schema,
                rows,
                "format=csv",
                "compression=" + CODECS[1 + (int) (seed % 3)],
                "csv.field.delimiter=" + delimiter,
                "csv.escape.char=" + escape);

        List<List<String>> read = Data.query(("SELECT * FROM read_csv('%s', header=true, all_varchar=true, delim='%s',"
                        + " quote='\"', escape='%s', new_line='\\n', allow_quoted_nulls=false)")
                .formatted(file, delimiter, escape));
        assertThat(read).hasSameSizeAs(rows);
        for (int i = 0; i < rows.size(); i++) {
            for (Schema.Field field : random.schema.getFields()) {
                JsonNode cell = cell(field.schema(), read.get(i).get(field.pos()));
                LandedValues.check(field.schema(), rows.get(i).get(field.pos()), cell, false);
            }
        }
    }

    private static JsonNode cell(Schema type, String text) {
        List<Schema> branches = LandedValues.branches(type);
        boolean nested = branches.size() > 1
                || Set.of(Schema.Type.RECORD, Schema.Type.ARRAY, Schema.Type.MAP)
                        .contains(branches.get(0).getType());
        return text == null
                ? JsonNodeFactory.instance.nullNode()
                : nested ? TestSink.json(text) : JsonNodeFactory.instance.textNode(text);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void parquet(long seed) throws IOException {
        RandomRows random = new RandomRows(seed, 3);
        List<GenericData.Record> rows = random.rows(150, seed % 2 == 0 ? 150 : 1 + (int) (seed % 7));

        checkParquet(
                rows,
                landByBothPaths(random.schema, rows, "format=parquet", "compression=" + CODECS[(int) (seed % 4)]));
    }

    @Test
    void parquetOfManyPagesWhoseDictionariesFillUp() throws IOException {
        RandomRows random = new RandomRows(11, 1);
        List<GenericData.Record> rows = random.rows(25_000, 300);
        rows.addAll(random.rows(45_000, 45_000));

        Path file = land("avro", random.schema, rows, "format=parquet")
                .dataFiles(TOPIC)
                .get(0);

        assertThat(checkParquet(rows, file)).contains("dictionary", "dictionaryplain");
    }

    @Test
    void parquetOfSeveralRowGroupsAndTextsTooLongForStatistics() throws IOException {
        Schema schema = Data.avroSchema("{'type':'record','name':'R','fields':["
                + "{'name':'f0','type':'long'},{'name':'f1','type':['null','string']}]}");
        List<GenericData.Record> rows = new ArrayList<>();
        for (long id = 0; id < 12_000; id++) {
            GenericData.Record row = new GenericData.Record(schema);
            row.put(0, id);
            row.put(1, id % 7 == 0 ? null : (id * 7919 % 10_007 + "\u00e9\u20ac").repeat(300));
            rows.add(row);
        }

        Path file = landByBothPaths(schema, rows, "format=parquet", "compression=none");

        checkParquet(rows, file);
        assertThat(Data.query("SELECT num_row_groups FROM parquet_file_metadata('" + file + "')"))
                .containsExactly(List.of("2"));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theFastPathRefusesEachDamagedMessageAlone(long seed) throws IOException {
        RandomRows random = new RandomRows(seed, 3);
        List<GenericData.Record> rows = random.rows(40, 40);
        Random cuts = new Random(seed);
        LandfallAvroConverter converter = converter("avro", random.schema);
        try (TestSink sink = new TestSink(dir.resolve("lake"))) {
            for (GenericData.Record row : rows) {
                byte[] body = Data.encode(random.schema, row);
                int wrongLength = body.length > 0 && cuts.nextInt(4) > 0 ? cuts.nextInt(body.length) : body.length + 1;
                sink.put(converter.toConnectData(TOPIC, framed(Arrays.copyOf(body, wrongLength))));
                sink.put(converter.toConnectData(TOPIC, framed(body)));
            }

            assertThat(sink.flush().deadLetters).hasSameSizeAs(rows);
            checkAll(rows, sink.rows(TOPIC), false);
            assertThat(sink.committable()).isEqualTo(2L * rows.size());
        }
    }

    @Test
    void logicalTypesThatConnectLacksLandAlikeByBothPaths() throws IOException {
        Schema schema = Data.avroSchema("{'type':'record','name':'R','fields':["
                + "{'name':'big','type':{'type':'bytes','logicalType':'big-decimal'}},"
                + "{'name':'id','type':{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}}]}");
        GenericData.Record row = new GenericData.Record(schema);
        row.put(0, ByteBuffer.wrap(new byte[] {4, (byte) 0xcf, (byte) 0xc7, 5}));
        row.put(1, new GenericData.Fixed(schema.getField("id").schema(), new byte[16]));

        assertThat(landByBothPaths(schema, List.of(row), "format=json"))
                .hasContent(Data.quotes("{'big':'-12345000','id':'00000000-0000-0000-0000-000000000000'}"));
    }

    private static Set<String> checkParquet(List<GenericData.Record> rows, Path file) throws IOException {
        checkAll(rows, ParquetFiles.rows(file), true);
        String row = LandedValues.sql(rows.get(0).getSchema(), "t", 0);
        List<JsonNode> fromDuckDb = Data.query("SELECT to_json(" + row + ")::VARCHAR FROM '" + file + "' t").stream()
                .map(values -> TestSink.json(values.get(0)))
                .toList();
        checkAll(rows, fromDuckDb, true);
        return new HashSet<>(ParquetFiles.checkStatistics(file));
    }

    private static void checkAll(List<GenericData.Record> rows, List<JsonNode> landed, boolean parquet) {
        assertThat(landed.size()).isEqualTo(rows.size());
        for (int i = 0; i < rows.size(); i++) {
            LandedValues.check(rows.get(i).getSchema(), rows.get(i), landed.get(i), parquet);
        }
    }

    /** Decoded and undecoded Avro must give the same bytes and the same .dfm columns. */
    private Path landByBothPaths(Schema schema, List<GenericData.Record> rows, String... settings) throws IOException {
        TestSink decoded = land("struct", schema, rows, settings);
        TestSink undecoded = land("avro", schema, rows, settings);
        Path file = decoded.dataFiles(TOPIC).get(0);
        assertThat(undecoded.dataFiles(TOPIC).get(0)).hasSameBinaryContentAs(file);
        assertThat(undecoded.dfms(TOPIC).get(0).get("dataInfo"))
                .isEqualTo(decoded.dfms(TOPIC).get(0).get("dataInfo"));
        return file;
    }

    private TestSink land(String payload, Schema schema, List<GenericData.Record> rows, String... settings)
            throws IOException {
        LandfallAvroConverter converter = converter(payload, schema);
        try (TestSink sink = new TestSink(dir.resolve(payload), settings)) {
            for (GenericData.Record row : rows) {
                sink.put(converter.toConnectData(TOPIC, framed(Data.encode(schema, row))));
            }
            assertThat(sink.flush().deadLetters).isEmpty();
            assertThat(sink.dataFiles(TOPIC)).hasSize(1);
            return sink;
        }
    }

    private LandfallAvroConverter converter(String payload, Schema schema) throws IOException {
        Files.writeString(
                Files.createDirectories(dir.resolve("catalog/standalone")).resolve("7.avsc"), schema.toString());
        LandfallAvroConverter converter = new LandfallAvroConverter();
        converter.configure(
                Map.of("schema.catalog.url", dir.resolve("catalog").toString(), "payload.format", payload), false);
        return converter;
    }

    private static byte[] framed(byte[] body) {
        return ByteBuffer.allocate(5 + body.length)
                .put((byte) 0)
                .putInt(7)
                .put(body)
                .array();
    }
}
