package dev.landfall.input.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.avro.connect.write.LosslessAvro;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.sink.Data;
import dev.landfall.sink.TestSink;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A recorded Debezium stream lands, and replaying the files gives the tables that PostgreSQL had at its end. */
class CaptureTest {
    private static final Path CAPTURE = Path.of("src/test/resources/debezium");

    /** JsonConverter reads NaN and infinities as 0, and an interval lands as microseconds. */
    private static final Set<String> NOT_COMPARED = Set.of("c_float4", "c_float8", "c_interval");

    @TempDir
    Path dir;

    private TestSink land(String format, boolean undecoded) {
        TestSink sink = new TestSink(dir.resolve(format + undecoded), "format=" + format, "changes.before.image=true");
        TestSink.read(CAPTURE.resolve("shop.jsonl")).lines().map(TestSink::json).forEach(record -> {
            SchemaAndValue value = data(record.get("value"));
            sink.put(record.get("topic").asText(), 0, data(record.get("key")), undecoded ? asAvro(value) : value);
        });
        assertThat(sink.flush().deadLetters).isEmpty();
        return sink;
    }

    private static SchemaAndValue data(JsonNode json) {
        return json.isNull() ? SchemaAndValue.NULL : Data.withSchema(json.toString());
    }

    private static SchemaAndValue asAvro(SchemaAndValue value) {
        if (value.value() == null) {
            return value;
        }
        LosslessAvro avro = LosslessAvro.of(value.schema());
        BinaryWriter body = new BinaryWriter();
        avro.write(value.value(), body);
        return Data.raw(avro.avroSchema(), body.toByteArray());
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet"})
    void aReplayEqualsTheDatabase(String format) {
        TestSink sink = land(format, false);
        JsonNode database = TestSink.json(TestSink.read(CAPTURE.resolve("shop.final.json")));

        assertThat(sink.tree()).allMatch(key -> database.has(key.replaceFirst("(__ct)?/.*", "")));
        database.properties().forEach(table -> {
            List<String> key = table.getValue()
                    .get("primaryKey")
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
            assertThat(keyOf(sink.dfms(table.getKey()).get(0))).isEqualTo(key);
            List<Map<String, String>> expected = table.getValue()
                    .get("rows")
                    .valueStream()
                    .map(CaptureTest::asLanded)
                    .toList();
            assertThat(replay(sink, table.getKey(), key, format).stream()
                            .map(row -> comparable(row, expected.get(0).keySet())))
                    .containsExactlyInAnyOrderElementsOf(expected.stream()
                            .map(row -> comparable(row, row.keySet()))
                            .toList());
        });
        assertThat(sink.dfmValues("sales.orders__ct", "/dataInfo/tableVersion")).containsExactly("1", "2", "3");
    }

    @Test
    void undecodedAvroLandsTheSameRows() {
        TestSink decoded = land("json", false);
        TestSink undecoded = land("json", true);

        assertThat(undecoded.tree()).isEqualTo(decoded.tree()).hasSizeGreaterThan(20);
        decoded.tree().stream()
                .filter(key -> key.endsWith(".json"))
                .forEach(key ->
                        assertThat(undecoded.lake.resolve(key)).hasSameBinaryContentAs(decoded.lake.resolve(key)));
    }

    private static List<String> keyOf(JsonNode dfm) {
        Map<Integer, String> key = new TreeMap<>();
        dfm.at("/dataInfo/columns")
                .forEach(column -> key.put(
                        column.get("primaryKeyPos").asInt(), column.get("name").asText()));
        key.remove(0);
        return List.copyOf(key.values());
    }

    private static List<Map<String, String>> replay(TestSink sink, String table, List<String> key, String format) {
        List<Map<String, String>> rows = read(sink, table, format);
        Map<String, String> lastDeleted = Map.of();
        for (Map<String, String> change : read(sink, table + "__ct", format)) {
            List<String> identity = key.isEmpty()
                    ? change.keySet().stream()
                            .filter(name -> !name.startsWith("header__"))
                            .toList()
                    : key;
            String operation = change.get("header__change_oper");
            // With no key, only a before-image says which row an update replaces.
            boolean replaces = operation.equals("D") || operation.equals(key.isEmpty() ? "B" : "U");
            Map<String, String> old = rows.stream()
                    .filter(row -> replaces
                            && comparable(row, Set.copyOf(identity)).equals(comparable(change, Set.copyOf(identity))))
                    .findFirst()
                    .orElse(lastDeleted);
            rows.remove(old);
            lastDeleted = old;
            change.replaceAll((name, value) ->
                    value != null && value.matches("__debezium_unavailable_value|5F5F646562657A69756D.*")
                            ? old.get(name)
                            : value);
            if (operation.equals("T")) {
                rows.clear();
            } else if (operation.equals("I") || operation.equals("U")) {
                rows.add(change);
            }
        }
        return rows;
    }

    /** Every value as text, read by DuckDB. */
    private static List<Map<String, String>> read(TestSink sink, String folder, String format) {
        List<Map<String, String>> rows = new ArrayList<>();
        for (int i = 0; i < sink.dataFiles(folder).size(); i++) {
            List<JsonNode> columns = sink.dfms(folder)
                    .get(i)
                    .at("/dataInfo/columns")
                    .valueStream()
                    .toList();
            Path file = sink.dataFiles(folder).get(i);
            String from = switch (format) {
                case "csv" ->
                    "read_csv('" + file
                            + "', header=true, all_varchar=true, allow_quoted_nulls=false, escape='\"', new_line='\\n')";
                case "json" -> "read_json_objects('" + file + "', format='newline_delimited')";
                default -> "'" + file + "'";
            };
            String select =
                    columns.stream().map(column -> asText(column, format)).collect(Collectors.joining(", "));
            for (List<String> values : Data.query("SELECT " + select + " FROM " + from)) {
                Map<String, String> row = new HashMap<>();
                columns.forEach(column -> row.put(
                        column.get("name").asText(),
                        values.get(column.get("ordinal").asInt() - 1)));
                rows.add(row);
            }
        }
        return rows;
    }

    private static String asText(JsonNode column, String format) {
        String name = column.get("name").asText();
        if (!format.equals("parquet")) {
            return format.equals("csv") ? name : "json->>'" + name + "'";
        }
        return switch (column.get("type").asText()) {
            case "BYTES" -> "hex(" + name + ")";
            case "CLOB" -> "to_json(" + name + ")::VARCHAR";
            case "DATETIME" -> "make_timestamp(epoch_us(" + name + "))::VARCHAR";
            default -> name + "::VARCHAR";
        };
    }

    private static Map<String, String> asLanded(JsonNode row) {
        Map<String, String> values = new HashMap<>();
        row.properties().forEach(field -> {
            JsonNode value = field.getValue();
            String text = value.isContainerNode() ? value.toString() : value.asText(null);
            if (text != null && text.startsWith("\\x")) {
                text = text.substring(2).toUpperCase(Locale.ROOT);
            }
            values.put(
                    field.getKey(),
                    text == null ? null : text.replaceFirst("^([\\d-]{10})T([\\d:.]+)(\\+00:00)?$", "$1 $2"));
        });
        return values;
    }

    /** Drops trailing zeros and the spaces within JSON, in which readers differ. */
    private static Map<String, String> comparable(Map<String, String> row, Set<String> columns) {
        Map<String, String> result = new TreeMap<>();
        for (String name : columns) {
            String text = row.get(name);
            if (text != null && name.equals("c_jsonb")) {
                text = TestSink.json(text).toString();
            } else if (text != null && text.matches("-?\\d*\\.?\\d+(E-\\d+)?")) {
                text = new BigDecimal(text).stripTrailingZeros().toPlainString();
            } else if (text != null && text.matches(".*:\\d\\d\\.\\d+")) {
                text = text.replaceFirst("\\.?0*$", "");
            }
            result.put(name, NOT_COMPARED.contains(name) ? "" : String.valueOf(text));
        }
        return result;
    }
}
