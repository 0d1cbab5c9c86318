package dev.landfall.format;

import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.converter.Jvm;
import dev.landfall.sink.Data;
import dev.landfall.sink.ParquetFiles;
import dev.landfall.sink.TestSink;
import dev.landfall.sink.runtime.Metric;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that are written in slices, and records at the edge of a small heap. */
class HugeValuesTest {
    private static final Schema ROW = SchemaBuilder.struct()
            .field("text", Schema.STRING_SCHEMA)
            .field("bytes", Schema.BYTES_SCHEMA)
            .field("list", SchemaBuilder.array(Schema.STRING_SCHEMA).build())
            .field(
                    "map",
                    SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA)
                            .build())
            .build();

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"format=csv", "format=json", "format=parquet", "format=parquet&compression=gzip"})
    void aHugeValueReadsBackWhole(String settings) throws Exception {
        String text = "é\"\\\n\uD83D\uDE00x".repeat(150_000) + "y".repeat(600_000);
        byte[] bytes = new byte[700_001];
        new Random(1).nextBytes(bytes);
        List<String> list = new ArrayList<>(Collections.nCopies(100_000, "a\"b"));
        list.add(text);
        TestSink sink = new TestSink(dir, settings.split("&"))
                .put(Data.struct(ROW, text, bytes, list, Map.of("k", text)))
                .flush();

        Path file = sink.dataFiles(TOPIC).get(0);
        String from = settings.contains("csv")
                ? "read_csv('%s', max_line_size = 20000000, all_varchar = true, header = true, delim = ',', quote = '\"', escape = '\"')"
                : settings.contains("json")
                        ? "read_json('%s', columns = {text: VARCHAR, bytes: VARCHAR, list: JSON, map: JSON})"
                        : "'%s'";
        List<String> row = Data.query("SELECT text, "
                        + (settings.contains("parquet")
                                ? "hex(bytes), to_json(list), to_json(map)"
                                : "bytes, list, map")
                        + " FROM " + from.formatted(file))
                .get(0);
        assertThat(row.get(0).equals(text)).as("the text").isTrue();
        assertThat(HexFormat.of().parseHex(row.get(1))).isEqualTo(bytes);
        assertThat(TestSink.json(row.get(2))
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList()
                        .equals(list))
                .as("the list")
                .isTrue();
        assertThat(TestSink.json(row.get(3)).path("k").asText().equals(text))
                .as("the map")
                .isTrue();
        if (settings.contains("parquet")) {
            ParquetFiles.checkStatistics(file);
        }
    }

    @Test
    void aHugeJsonValueIsDecodedAsStrictlyAsASmallOne() {
        String json = "{\"a\":\"" + "é".repeat(1 << 20) + "\"}";
        byte[] broken = json.getBytes(StandardCharsets.UTF_8);
        broken[broken.length - 3] = (byte) 0xff;
        TestSink sink = new TestSink(dir, "input.parse.json=true");
        Stream.of(("\uFEFF" + json).getBytes(StandardCharsets.UTF_8), json.getBytes(StandardCharsets.UTF_16), broken)
                .forEach(bytes -> sink.put(new SchemaAndValue(Schema.BYTES_SCHEMA, bytes)));

        assertThat(sink.flush().lines(TOPIC).equals(List.of(json, json))).isTrue();
        assertThat(sink.deadLetters).singleElement().asString().contains("it is not UTF-8 text");
    }

    @ParameterizedTest
    @ValueSource(strings = {"format=parquet", "format=json", "format=csv"})
    void noRecordExhaustsASmallHeap(String format) throws Exception {
        String output = Jvm.output(Jvm.start("-Xmx128m", getClass().getName(), dir.toString(), format));
        assertThat(output).contains(format.contains("parquet") ? "landed 4, refused 5" : "landed 5, refused 4");
    }

    /** Run in a heap of 128 MiB, where a record may take 8 MiB. */
    public static void main(String[] arguments) {
        TestSink sink = new TestSink(
                Path.of(arguments[0], "lake"),
                arguments[1],
                "input.parse.json=true",
                "table.name=${topic}",
                "buffer.worker.memory.bytes=48MiB",
                "buffer.dir=" + arguments[0],
                "file.max.records=1");
        Schema text = SchemaBuilder.struct().field("a", Schema.STRING_SCHEMA).build();
        Schema bytes = SchemaBuilder.struct().field("a", Schema.BYTES_SCHEMA).build();
        Schema longs = SchemaBuilder.struct()
                .field("a", SchemaBuilder.array(Schema.INT64_SCHEMA).build())
                .build();
        List<Supplier<SchemaAndValue>> records = List.of(
                () -> Data.struct(text, "\0".repeat(8 << 20)),
                () -> Data.struct(bytes, (Object) new byte[8 << 20]),
                () -> Data.struct(longs, Collections.nCopies(1_000_000, 1L)),
                () -> Data.struct(longs, Collections.nCopies(8_000_000, 1L)),
                () -> Data.bytes("{\"a\":\"" + "x".repeat(8 << 20) + "\"}"),
                () -> Data.struct(text, "x".repeat(10 << 20)),
                () -> Data.struct(text, "x".repeat(50 << 20)),
                () -> Data.bytes("[" + "{},".repeat(3_000_000) + "1]"),
                () -> Data.bytes("\"" + "x".repeat(20 << 20) + "\""));
        for (int i = 0; i < records.size(); i++) {
            sink.put("t" + i, 0, SchemaAndValue.NULL, records.get(i).get()).work();
        }
        assertThat(sink.deadLetters).allMatch(reason -> reason.contains("too much for this worker's heap"));
        System.out.println("landed " + sink.metric(Metric.RECORDS_LANDED) + ", refused " + sink.deadLetters.size());
    }
}
