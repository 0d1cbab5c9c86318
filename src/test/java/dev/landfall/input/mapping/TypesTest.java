package dev.landfall.input.mapping;

import static dev.landfall.sink.Data.column;
import static dev.landfall.sink.Data.quotes;
import static dev.landfall.sink.Data.struct;
import static dev.landfall.sink.Data.unscaled;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.sink.Data;
import dev.landfall.sink.ParquetFiles;
import dev.landfall.sink.TestSink;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TypesTest {
    private static final String ORDER = " columnorder(TYPE_DEFINED_ORDER)";

    private static final Schema VARIABLE_SCALE = SchemaBuilder.struct()
            .name("io.debezium.data.VariableScaleDecimal")
            .field("scale", Schema.INT32_SCHEMA)
            .field("value", Schema.BYTES_SCHEMA)
            .build();
    private static final String NODE =
            "{'type':'record','name':'R','fields':[{'name':'n','type':'int'},{'name':'next','type':['null','R']}]}";

    @TempDir
    Path dir;

    private static SchemaAndValue connect(Schema type, Object value) {
        return struct(SchemaBuilder.struct().field("v", type).build(), value);
    }

    private static String logical(String type, String name) {
        return "{'type':'" + type + "','logicalType':'" + name + "'}";
    }

    private static String debezium(String type, String name) {
        return "{'type':'" + type + "','connect.name':'io.debezium.time." + name + "'}";
    }

    private static String decimal(int precision, int scale) {
        return "{'type':'bytes','logicalType':'decimal','precision':" + precision + ",'scale':" + scale + "}";
    }

    private static String declared(String type, String more, int length, int scale) {
        return "{'type':'" + type + "'," + more + "'connect.parameters':{'__debezium.source.column.length':'" + length
                + "','__debezium.source.column.scale':'" + scale + "'}}";
    }

    private static SchemaAndValue structured(String name, Map<String, Object> parts) {
        SchemaBuilder schema = SchemaBuilder.struct().name("io.debezium.time.Structured" + name);
        parts.forEach((part, value) -> schema.field(
                part, value instanceof String ? Schema.OPTIONAL_STRING_SCHEMA : Schema.OPTIONAL_INT32_SCHEMA));
        Struct value = new Struct(schema.build());
        parts.forEach(value::put);
        return connect(value.schema(), value);
    }

    private static SchemaAndValue bytes(String type, String hex) {
        return Data.raw(
                Data.avroSchema("{'type':'record','name':'R','fields':[{'name':'v','type':" + type + "}]}"),
                HexFormat.of().parseHex(hex));
    }

    /** The value; its .dfm type, length, precision and scale; its JSON; its CSV; and its Parquet type. */
    static Stream<Arguments> types() {
        String zoned = "int64 (TIMESTAMP(MICROS,true))";
        String local = "int64 (TIMESTAMP(MICROS,false))";
        String text = "binary (STRING)";
        return Stream.of(
                number(column("'boolean'", true), "BOOLEAN 1 0 0", "true", "boolean"),
                number(connect(Schema.INT8_SCHEMA, (byte) -128), "INT1 3 0 0", "-128", "int32 (INTEGER(8,true))"),
                number(connect(Schema.INT16_SCHEMA, (short) 32767), "INT2 5 0 0", "32767", "int32 (INTEGER(16,true))"),
                number(column("'int'", -7), "INT4 10 0 0", "-7", "int32"),
                number(column("'long'", Long.MIN_VALUE), "INT8 19 0 0", "-9223372036854775808", "int64"),
                number(column("'float'", 0.1f), "REAL4 7 0 0", "0.1", "float" + ORDER),
                number(column("'double'", 2e23), "REAL8 14 0 0", "2.0E23", "double" + ORDER),
                number(column("'double'", -0.0), "REAL8 14 0 0", "-0.0", "double" + ORDER),
                bare(column("'double'", Double.NaN), "REAL8 14 0 0", "NaN", "double" + ORDER),
                bare(column("'float'", Float.NEGATIVE_INFINITY), "REAL4 7 0 0", "-Infinity", "float" + ORDER),
                number(
                        column(decimal(9, 2), unscaled("1234.50")),
                        "NUMERIC 0 9 2",
                        "1234.50",
                        "fixed_len_byte_array(4) (DECIMAL(9,2))"),
                number(
                        column(decimal(12, 10), unscaled("-0.0000000001")),
                        "NUMERIC 0 12 10",
                        "-0.0000000001",
                        "fixed_len_byte_array(6) (DECIMAL(12,10))"),
                number(
                        column(decimal(64, 2), unscaled("7.25")),
                        "NUMERIC 0 38 2",
                        "7.25",
                        "fixed_len_byte_array(16) (DECIMAL(38,2))"),
                number(
                        connect(Decimal.schema(2), new BigDecimal("7.25")),
                        "NUMERIC 0 38 2",
                        "7.25",
                        "fixed_len_byte_array(16) (DECIMAL(38,2))"),
                number(
                        connect(
                                Decimal.builder(-2)
                                        .parameter("connect.decimal.precision", "5")
                                        .build(),
                                new BigDecimal("123E2")),
                        "NUMERIC 0 7 0",
                        "12300",
                        "fixed_len_byte_array(4) (DECIMAL(7,0))"),
                number(
                        column(
                                declared("bytes", "'logicalType':'decimal','precision':64,'scale':2,", 10, 2),
                                unscaled("7.25")),
                        "NUMERIC 0 10 2",
                        "7.25",
                        "fixed_len_byte_array(5) (DECIMAL(10,2))"),
                quoted(column(decimal(50, 2), unscaled("7.25")), "STRING 0 0 0", "7.25", text),
                quoted(
                        connect(
                                VARIABLE_SCALE,
                                new Struct(VARIABLE_SCALE).put("scale", 9).put("value", new byte[] {15})),
                        "STRING 0 0 0",
                        "0.000000015",
                        text),
                quoted(
                        column(
                                "{'type':'string','connect.parameters':{'__debezium.source.column.type':'ENUM','__debezium.source.column.length':'1'}}",
                                "long"),
                        "STRING 0 0 0",
                        "long",
                        text),
                bare(
                        column(
                                "{'type':'string','connect.name':'io.debezium.time.ZonedTimestamp','connect.parameters':{'__debezium.source.column.length':'9'}}",
                                "2023-11-14T22:13:20.123456789-08:00"),
                        "DATETIME 0 0 0",
                        "2023-11-15 06:13:20.123456789",
                        "int64 (TIMESTAMP(NANOS,true))"),
                quoted(bytes(logical("bytes", "big-decimal"), "080404d204"), "STRING 0 0 0", "12.34", text),
                number(column(debezium("long", "MicroDuration"), 90_000_000L), "INT8 19 0 0", "90000000", "int64"),
                quoted(column(declared("string", "", 30, 0), "é"), "STRING 30 0 0", "é", text),
                quoted(column(declared("string", "", Integer.MAX_VALUE, 0), ""), "STRING 0 0 0", "", text),
                quoted(bytes("{'type':'enum','name':'E','symbols':['A','B']}", "02"), "STRING 0 0 0", "B", text),
                quoted(
                        bytes(
                                "{'type':'fixed','name':'U','size':16,'logicalType':'uuid'}",
                                "123e4567e89b42d3a456426614174000"),
                        "STRING 0 0 0",
                        "123e4567-e89b-42d3-a456-426614174000",
                        text),
                quoted(
                        connect(Schema.BYTES_SCHEMA, ByteBuffer.wrap(new byte[] {1, 0, -1, 2}, 1, 2)),
                        "BYTES 0 0 0",
                        "00FF",
                        "binary"),
                quoted(bytes("{'type':'fixed','name':'F','size':2}", "0aff"), "BYTES 2 0 0", "0AFF", "binary"),
                bare(column(debezium("int", "Date"), 19675), "DATE 0 0 0", "2023-11-14", "int32 (DATE)"),
                bare(column(logical("int", "date"), -171605), "DATE 0 0 0", "1500-03-01", "int32 (DATE)"),
                bare(
                        structured("Date", Map.of("year", 2024, "month", 2, "day", 29)),
                        "DATE 0 0 0",
                        "2024-02-29",
                        "int32 (DATE)"),
                bare(
                        structured("Time", Map.of("hour", 1, "minute", 2, "second", 3, "nanos", 4000)),
                        "TIME 0 0 0",
                        "01:02:03.000004",
                        "int64 (TIME(MICROS,false))"),
                bare(
                        structured(
                                "ZonedTimestamp",
                                Map.of(
                                        "year",
                                        2024,
                                        "month",
                                        2,
                                        "day",
                                        29,
                                        "hour",
                                        23,
                                        "minute",
                                        2,
                                        "second",
                                        3,
                                        "offsetSeconds",
                                        -7200,
                                        "zoneId",
                                        "-02:00")),
                        "DATETIME 0 0 0",
                        "2024-03-01 01:02:03.000000",
                        zoned),
                bare(column(debezium("string", "IsoDate"), "2023-11-14Z"), "DATE 0 0 0", "2023-11-14", "int32 (DATE)"),
                bare(
                        column(debezium("int", "Time"), 80_000_123),
                        "TIME 0 0 0",
                        "22:13:20.123000",
                        "int64 (TIME(MICROS,false))"),
                bare(
                        column(debezium("long", "MicroTime"), 1L),
                        "TIME 0 0 0",
                        "00:00:00.000001",
                        "int64 (TIME(MICROS,false))"),
                bare(
                        column(debezium("long", "NanoTime"), 80_000_123_456_700L),
                        "TIME 0 0 0",
                        "22:13:20.123456700",
                        "int64 (TIME(NANOS,false))"),
                bare(
                        column(debezium("string", "ZonedTime"), "00:13:20.5+02:00"),
                        "TIME 0 0 0",
                        "22:13:20.500000",
                        "int64 (TIME(MICROS,false))"),
                bare(
                        column(logical("long", "timestamp-micros"), 1_700_000_000_123_456L),
                        "DATETIME 0 0 0",
                        "2023-11-14 22:13:20.123456",
                        zoned),
                bare(
                        connect(org.apache.kafka.connect.data.Timestamp.SCHEMA, new java.util.Date(-1)),
                        "DATETIME 0 0 0",
                        "1969-12-31 23:59:59.999000",
                        zoned),
                bare(
                        column(debezium("string", "ZonedTimestamp"), "2023-11-15T00:13:20+02:00"),
                        "DATETIME 0 0 0",
                        "2023-11-14 22:13:20.000000",
                        zoned),
                bare(
                        column(
                                declared("string", "'connect.name':'io.debezium.time.ZonedTimestamp',", 34, 7),
                                "2023-11-14T22:13:20.1234567Z"),
                        "DATETIME 0 0 0",
                        "2023-11-14 22:13:20.123456700",
                        "int64 (TIMESTAMP(NANOS,true))"),
                bare(
                        column(debezium("long", "Timestamp"), 1_700_000_000_123L),
                        "DATETIME 0 0 0",
                        "2023-11-14 22:13:20.123000",
                        local),
                bare(
                        column(debezium("long", "MicroTimestamp"), 1L),
                        "DATETIME 0 0 0",
                        "1970-01-01 00:00:00.000001",
                        local),
                bare(
                        column(debezium("string", "IsoTimestamp"), "2023-11-14T22:13:20.5Z"),
                        "DATETIME 0 0 0",
                        "2023-11-14 22:13:20.500000",
                        local),
                bare(
                        column(debezium("long", "NanoTimestamp"), -1L),
                        "DATETIME 0 0 0",
                        "1969-12-31 23:59:59.999999999",
                        "int64 (TIMESTAMP(NANOS,false))"),
                arguments(
                        connect(
                                SchemaBuilder.string()
                                        .optional()
                                        .defaultValue("basic")
                                        .build(),
                                null),
                        "STRING 0 0 0",
                        "null",
                        "",
                        text),
                arguments(column("'null'", null), "STRING 0 0 0", "null", "", text),
                nested(
                        connect(
                                SchemaBuilder.struct().build(),
                                new Struct(SchemaBuilder.struct().build())),
                        "{}",
                        text),
                nested(bytes("['string',{'type':'enum','name':'E','symbols':['RED']}]", "0200"), "'RED'", "group"),
                nested(bytes("{'type':'array','items':'int'}", "03040204020600"), "[1,2,3]", "group (LIST)"),
                nested(
                        connect(
                                SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA)
                                        .build(),
                                Map.of(1, "x")),
                        "{'1':'x'}",
                        "group (MAP)"),
                nested(
                        connect(
                                SchemaBuilder.map(Schema.OPTIONAL_STRING_SCHEMA, Schema.INT32_SCHEMA)
                                        .build(),
                                Map.of("k", 1)),
                        "{'k':1}",
                        "group (MAP)"),
                nested(bytes(NODE.replace("'R'", "'Node'"), "02020400"), "{'n':1,'next':{'n':2,'next':null}}", text));
    }

    private static Arguments number(SchemaAndValue value, String dfm, String text, String parquet) {
        return arguments(value, dfm, text, text, parquet);
    }

    private static Arguments bare(SchemaAndValue value, String dfm, String text, String parquet) {
        return arguments(value, dfm, '"' + text + '"', text, parquet);
    }

    private static Arguments quoted(SchemaAndValue value, String dfm, String text, String parquet) {
        return number(value, dfm, '"' + text + '"', parquet);
    }

    private static Arguments nested(SchemaAndValue value, String json, String parquet) {
        return arguments(value, "CLOB 0 0 0", quotes(json), quotes("'" + json.replace("'", "''") + "'"), parquet);
    }

    @ParameterizedTest(name = "{1}: {2}")
    @MethodSource("types")
    void landsInEachFormat(SchemaAndValue value, String dfm, String json, String csv, String parquet)
            throws IOException {
        TestSink asJson = land(value, "format=json");
        JsonNode column = asJson.dfms(TOPIC).get(0).at("/dataInfo/columns/0");

        assertThat(asJson.lines(TOPIC)).containsExactly("{\"v\":" + json + "}");
        assertThat(land(value, "format=csv").lines(TOPIC)).containsExactly("v", csv);
        assertThat(Stream.of("type", "length", "precision", "scale")
                        .map(key -> column.get(key).asText()))
                .containsExactly(dfm.split(" "));
        assertThat(column.get("width").asInt()).isEqualTo(mostBytes(column));
        Path file = land(value, "format=parquet").dataFiles(TOPIC).get(0);
        assertThat(ParquetFiles.schema(file)
                        .getType(0)
                        .toString()
                        .replaceFirst("(?s)^\\w+ (\\S+) v([^{]*).*", "$1$2")
                        .trim())
                .isEqualTo(parquet);
        assertThat(ParquetFiles.rows(file)).hasSize(1);
    }

    private static int mostBytes(JsonNode column) {
        String type = column.get("type").asText();
        if (type.matches("(INT|REAL)\\d")) {
            return type.charAt(type.length() - 1) - '0';
        }
        return column.get("length").asInt() * (type.equals("STRING") ? 4 : 1);
    }

    /** The value, the reason it is refused, and its exact text if table.text.columns can land it. */
    static Stream<Arguments> misfits() {
        String digits = "1".repeat(38) + ".25";
        return Stream.of(
                arguments(column(decimal(64, 2), unscaled(digits)), "does not fit decimal(38,2)", digits),
                arguments(column(decimal(4, 2), unscaled("-100.00")), "does not fit decimal(4,2)", "-100.00"),
                arguments(
                        column(debezium("long", "MicroTime"), -3_020_399_000_000L),
                        "is not a time of day",
                        "-838:59:59.000000"),
                arguments(column(logical("int", "time-millis"), 86_400_000), "is not a time of day", "24:00:00.000000"),
                arguments(
                        column(debezium("long", "MicroTimestamp"), 9_223_372_036_825_200_000L),
                        "outside the years",
                        "infinity"),
                arguments(
                        column(logical("long", "timestamp-millis"), Long.MIN_VALUE),
                        "outside the years",
                        "-292275055-05-16 16:47:04.192000"),
                arguments(column(debezium("long", "MicroTimestamp"), Long.MAX_VALUE), "outside the years", "infinity"),
                arguments(column(debezium("long", "Timestamp"), Long.MIN_VALUE), "outside the years", "-infinity"),
                arguments(column(debezium("long", "NanoTimestamp"), Long.MAX_VALUE), "outside the years", "infinity"),
                arguments(column(debezium("int", "Date"), 2_146_033_979), "outside the years", "infinity"),
                arguments(column(debezium("int", "Date"), -2_147_472_691), "outside the years", "-infinity"),
                arguments(column(debezium("int", "Date"), 2_932_897), "outside the years", "+10000-01-01"),
                arguments(
                        column(debezium("string", "ZonedTimestamp"), "-infinity"),
                        "is no ISO-8601 DATETIME",
                        "-infinity"),
                arguments(
                        column(debezium("string", "ZonedTimestamp"), "2023-11-14T22:13:20.1234567Z"),
                        "more than six digits",
                        "2023-11-14T22:13:20.1234567Z"),
                arguments(bytes("{'type':'int','connect.type':'int8'}", "d804"), "300 does not fit the int8", null),
                arguments(
                        bytes(
                                "{'type':'array','items':{'type':'enum','name':'E','symbols':['" + "A".repeat(10_000)
                                        + "']}}",
                                "80897a" + "00".repeat(1_000_001)),
                        "more than 64 MiB",
                        null),
                arguments(
                        structured("Date", Map.of("year", 0, "month", 0, "day", 0)),
                        "is no ISO-8601 DATE",
                        "0000-00-00"),
                arguments(
                        structured("Timestamp", Map.of("specialValue", "NEGATIVE_INFINITY")),
                        "is no ISO-8601 DATETIME",
                        "-infinity"),
                arguments(bytes("'string'", "0661ff62"), "not valid UTF-8", null),
                arguments(bytes("'string'", "146162"), "a length of 10 is given, but 2 bytes follow", null),
                arguments(bytes("['null','int']", "0a00"), "choice 5 is given", null),
                arguments(
                        bytes("{'type':'array','items':'null'}", "feffffff0f"), "more than the message can hold", null),
                arguments(bytes("{'type':'map','values':'int'}", "04026102026104" + "00"), "the same key twice", null),
                arguments(
                        bytes(NODE.replace("'R'", "'Node'"), "0002".repeat(50_000)),
                        "nested more than 1000 levels",
                        null),
                arguments(
                        bytes("{'type':'array','items':".repeat(101) + "'int'" + "}".repeat(101), "00"),
                        "nested more than 100 levels",
                        null),
                arguments(connect(Schema.STRING_SCHEMA, "a" + (char) 0xd800), "half a surrogate pair", null),
                arguments(
                        connect(
                                SchemaBuilder.map(Schema.OPTIONAL_STRING_SCHEMA, Schema.INT32_SCHEMA)
                                        .build(),
                                Collections.singletonMap(null, 1)),
                        "null key",
                        null));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("misfits")
    void whatDoesNotFitIsRefusedWithItsFieldAndTheWayOut(SchemaAndValue value, String reason, String exactText) {
        TestSink refusing = land(value, "format=parquet");

        assertThat(refusing.tree()).isEmpty();
        assertThat(refusing.deadLetters).singleElement().asString().contains("$.v", reason);
        if (exactText != null) {
            assertThat(refusing.deadLetters.get(0)).contains("table.text.columns");
            assertThat(land(value, "table.text.columns=orders.v").lines(TOPIC))
                    .containsExactly("{\"v\":\"" + exactText + "\"}");
        }
    }

    @Test
    void bytesAfterAnUndecodedRecordAreRefused() {
        assertThat(land(bytes("'int'", "020406"), "format=json").deadLetters)
                .singleElement()
                .asString()
                .contains("2 bytes follow the value");
    }

    @Test
    void namesAreKeptAsTheyCome() throws IOException {
        SchemaBuilder schema = SchemaBuilder.struct();
        List<String> names = List.of("unit-price", "2nd", "ID", "id", "a,\"b\".c");
        names.forEach(name -> schema.field(name, Schema.INT32_SCHEMA));
        SchemaAndValue value = struct(schema.build(), 1, 2, 3, 4, 5);

        assertThat(land(value, "format=json").rows(TOPIC).get(0).fieldNames())
                .toIterable()
                .isEqualTo(names);
        assertThat(land(value, "format=csv").lines(TOPIC))
                .containsExactly("unit-price,2nd,ID,id,\"a,\"\"b\"\".c\"", "1,2,3,4,5");
        Path file = land(value, "format=parquet").dataFiles(TOPIC).get(0);
        assertThat(ParquetFiles.schema(file).getFields()).extracting("name").isEqualTo(names);
        assertThat(Data.query("FROM '" + file + "'")).containsExactly(List.of("1", "2", "3", "4", "5"));
    }

    @Test
    void mapsWithDifferentKeysStayApart() throws IOException {
        Schema schema = SchemaBuilder.struct()
                .field("a", SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.STRING_SCHEMA))
                .field("b", SchemaBuilder.map(Schema.INT64_SCHEMA, Schema.BOOLEAN_SCHEMA))
                .build();
        Path file = land(struct(schema, Map.of(1, "x"), Map.of(2L, true)), "format=parquet")
                .dataFiles(TOPIC)
                .get(0);

        assertThat(Data.query("SELECT typeof(a), a[1], typeof(b), b[2] FROM '" + file + "'"))
                .containsExactly(List.of("MAP(INTEGER, VARCHAR)", "x", "MAP(BIGINT, BOOLEAN)", "true"));
        assertThat(ParquetFiles.rows(file).get(0))
                .hasToString(quotes("{'a':[{'key':'1','value':'x'}],'b':[{'key':'2','value':'true'}]}"));
    }

    @Test
    void aRecursiveRecordKeepsItsOwnColumns() {
        TestSink sink = land(Data.raw(Data.avroSchema(NODE), new byte[] {2, 2, 4, 0}), "format=json");

        assertThat(sink.columns(TOPIC)).containsExactly("n INT4", "next CLOB");
        assertThat(sink.lines(TOPIC)).containsExactly(quotes("{'n':1,'next':{'n':2,'next':null}}"));
    }

    @Test
    void aValueThatIsNoRecordIsOneColumn() {
        assertThat(land(Data.raw(Data.avroSchema("'bytes'"), new byte[] {1, 2}), "format=json")
                        .lines(TOPIC))
                .containsExactly(quotes("{'value':'0102'}"));
        assertThat(land(Data.raw(Data.avroSchema("['null','int','string']"), new byte[] {2, 6}), "format=csv")
                        .lines(TOPIC))
                .containsExactly("value", "\"3\"");
    }

    @Test
    void outputDoesNotDependOnLocaleOrTimeZone() {
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        try {
            Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
            TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));

            TestSink sink = land(
                    column(logical("long", "timestamp-millis"), 1_700_000_000_000L),
                    "format=CSV",
                    "input=DEBEZIUM_FLAT");

            assertThat(sink.tree())
                    .containsExactly("orders__ct/20250121-083115000.csv", "orders__ct/20250121-083115000.dfm");
            assertThat(sink.lines("orders__ct").get(0)).contains("header__transaction_id");
            assertThat(sink.lines("orders__ct").get(1))
                    .endsWith("2025-01-21 08:30:15.000000,2023-11-14 22:13:20.000000");
        } finally {
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
        }
    }

    private TestSink land(SchemaAndValue value, String... settings) {
        try (TestSink sink = new TestSink(dir.resolve(settings[0].replace('=', '-')), settings)) {
            return sink.put(value).flush();
        }
    }
}
