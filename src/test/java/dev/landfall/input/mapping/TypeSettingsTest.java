package dev.landfall.input.mapping;

import static dev.landfall.sink.Data.column;
import static dev.landfall.sink.Data.quotes;
import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.Data.struct;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.avro.connect.read.AvroToConnect;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.sink.Data;
import dev.landfall.sink.LoggedWarnings;
import dev.landfall.sink.ParquetFiles;
import dev.landfall.sink.TestSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code types.*} settings, and the warnings about types that only the user can mend. */
class TypeSettingsTest {
    private static final String DEPOSIT = "{'type':'record','name':'Deposit','fields':[{'name':'cents','type':'int'}]}";
    private static final String WITHDRAWAL = DEPOSIT.replace("Deposit", "Withdrawal");

    @TempDir
    Path dir;

    private TestSink sink(String settings) {
        return new TestSink(dir.resolve(UUID.randomUUID().toString()), settings.split(" "));
    }

    /** A value of one of Debezium's time types. Text declares seven digits, as SQL Server's does. */
    private static SchemaAndValue time(String name, String value) {
        String type = "'connect.name':'io.debezium.time." + name + "'";
        if (name.matches("(Iso|Zoned).*")) {
            return column(
                    "{'type':'string'," + type + ",'connect.parameters':{'__debezium.source.column.scale':'7'}}",
                    value);
        }
        return name.equals("Time")
                ? column("{'type':'int'," + type + "}", Integer.valueOf(value))
                : column("{'type':'long'," + type + "}", Long.valueOf(value));
    }

    private static org.apache.avro.Schema holding(String type) {
        return Data.avroSchema("{'type':'record','name':'R','fields':[{'name':'v','type':" + type + "}]}");
    }

    private static SchemaAndValue avro(String type, String hex) {
        return Data.raw(holding(type), HexFormat.of().parseHex(hex));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            types.nanos=micros | NanoTimestamp  | 1700000000123456789          | DATETIME | 2023-11-14 22:13:20.123456    | 1
            types.nanos=micros | NanoTimestamp  | 1700000000123456000          | DATETIME | 2023-11-14 22:13:20.123456    | 0
            types.nanos=micros | NanoTimestamp  | -1                           | DATETIME | 1969-12-31 23:59:59.999999    | 1
            types.nanos=micros | NanoTime       | 86399999999900               | TIME     | 23:59:59.999999               | 1
            types.nanos=micros | IsoTimestamp   | 9999-12-31T23:59:59.9999999Z | DATETIME | 9999-12-31 23:59:59.999999    | 1
            types.nanos=micros | ZonedTimestamp | 0001-01-01T00:00:00Z         | DATETIME | 0001-01-01 00:00:00.000000    | 0
            types.nanos=text   | NanoTimestamp  | 1700000000123456789          | STRING   | 2023-11-14 22:13:20.123456789 | 0
            types.nanos=text   | NanoTime       | 1                            | STRING   | 00:00:00.000000001            | 0
            types.nanos=text   | IsoTimestamp   | 9999-12-31T23:59:59.9999999Z | STRING   | 9999-12-31 23:59:59.999999900 | 0
            types.nanos=text   | ZonedTimestamp | 0001-01-01T02:00:00+02:00    | STRING   | 0001-01-01 00:00:00.000000000 | 0
            types.nanos=text   | MicroTimestamp | 1                            | DATETIME | 1970-01-01 00:00:00.000001    | 0
            types.time=text    | MicroTime      | 3020399000000                | STRING   | 838:59:59.000000              | 0
            types.time=text    | MicroTime      | -500000                      | STRING   | -00:00:00.500000              | 0
            types.time=text    | Time           | 86400000                     | STRING   | 24:00:00.000000               | 0
            types.time=text    | NanoTime       | 3020399000000000             | STRING   | 838:59:59.000000000           | 0
            types.time=text    | IsoTime        | -838:59:59Z                  | STRING   | -838:59:59.000000000          | 0
            types.time=text    | ZonedTime      | 00:13:20.5+02:00             | STRING   | 22:13:20.500000000            | 0
            types.time=text types.nanos=micros | NanoTime | -1001              | STRING   | -00:00:00.000001              | 1
            """)
    void aSettingGivesEveryFormatTheSameValue(
            String settings, String type, String value, String dfmType, String text, int cut) throws IOException {
        TestSink json = sink(settings).put(time(type, value)).flush();
        TestSink parquet =
                sink(settings + " format=parquet").put(time(type, value)).flush();

        assertThat(json.deadLetters).isEmpty();
        assertThat(json.lines(TOPIC)).containsExactly(quotes("{'v':'" + text + "'}"));
        assertThat(parquet.columns(TOPIC)).containsExactly("v " + dfmType);
        String offset = type.equals("ZonedTimestamp") && dfmType.equals("DATETIME") ? "+00" : "";
        assertThat(Data.query("SELECT v = '" + text + offset + "' FROM '"
                        + parquet.dataFiles(TOPIC).get(0) + "'"))
                .containsExactly(List.of("true"));
        assertThat(ParquetFiles.schema(parquet.dataFiles(TOPIC).get(0)).toString())
                .doesNotContain("NANOS");
        assertThat(parquet.task.metrics().getAttributes(new String[] {"ValuesCutToMicros"}))
                .hasToString("[ValuesCutToMicros = " + cut + "]");
    }

    @Test
    void nestedValuesFollowTheSettingsToo() {
        SchemaAndValue times =
                column("{'type':'array','items':{'type':'long','logicalType':'timestamp-nanos'}}", List.of(1L, 1000L));

        assertThat(sink("types.nanos=micros").put(times).flush().lines(TOPIC))
                .containsExactly(quotes("{'v':['1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000001']}"));
    }

    @Test
    void aStructuredTimeIsSpeltLikeAnyOther() {
        Schema parts = SchemaBuilder.struct()
                .name("io.debezium.time.StructuredTime")
                .field("hour", Schema.INT32_SCHEMA)
                .field("minute", Schema.INT32_SCHEMA)
                .field("second", Schema.INT32_SCHEMA)
                .build();
        Schema row = SchemaBuilder.struct().field("v", parts).build();

        assertThat(sink("types.time=text")
                        .put(struct(row, struct(parts, 838, 59, 59).value()))
                        .flush()
                        .lines(TOPIC))
                .containsExactly(quotes("{'v':'838:59:59.000000'}"));
    }

    @ParameterizedTest
    @CsvSource({
        "IsoTimestamp, 9999-12-31T23:59:59Z, 9999-12-31 23:59:59.000000000",
        "IsoTimestamp, 2262-04-11T23:47:16.8547759Z, 2262-04-11 23:47:16.854775900",
        "IsoTimestamp, 0000-01-01T00:00:00.0000001Z, 0000-01-01 00:00:00.000000100",
        "ZonedTimestamp, 0001-01-01T00:00:00Z, 0001-01-01 00:00:00.000000000"
    })
    void textFormatsHoldEveryYearInNanosecondsAndParquetNamesTheSetting(String type, String value, String text) {
        TestSink csv = sink("format=csv layout=partitioned partition.by=year(v)")
                .put(time(type, value))
                .flush();

        assertThat(csv.lines(TOPIC + "/v_year=" + text.substring(0, 4))).containsExactly("v", text);
        assertThat(csv.columns(TOPIC)).containsExactly("v DATETIME");
        assertThat(sink("format=json").put(time(type, value)).flush().lines(TOPIC))
                .containsExactly(quotes("{'v':'" + text + "'}"));
        assertThat(sink("format=parquet").put(time(type, value)).deadLetters)
                .singleElement()
                .asString()
                .contains("$.v", value, "types.nanos");
    }

    @Test
    void mySqlsStructuredTimeIsSpeltLikeAnyOther() {
        Schema parts = SchemaBuilder.struct()
                .name("io.debezium.time.StructuredDuration")
                .parameter("__debezium.source.column.type", "TIME")
                .field("days", Schema.OPTIONAL_INT32_SCHEMA)
                .field("hours", Schema.OPTIONAL_INT32_SCHEMA)
                .field("minutes", Schema.OPTIONAL_INT32_SCHEMA)
                .field("seconds", Schema.OPTIONAL_INT64_SCHEMA)
                .field("nanos", Schema.OPTIONAL_INT32_SCHEMA)
                .build();

        assertThat(sink("types.time=text")
                        .put(
                                Data.fields("v", struct(parts, 0, 838, 59, 59L, null)),
                                Data.fields("v", struct(parts, 0, 0, 0, 0L, -1000)))
                        .flush()
                        .show(TOPIC, "v"))
                .containsExactly("838:59:59.000000", "-00:00:00.000001");
    }

    @Test
    void aTimeBeyondADayNamesTheSetting() {
        assertThat(sink("format=csv").put(time("MicroTime", "3020399000000")).deadLetters)
                .singleElement()
                .asString()
                .contains("838:59:59", "types.time=text");
    }

    @ParameterizedTest
    @CsvSource({
        "format=parquet, NanoTimestamp, types.nanos",
        "format=parquet, MicroTime, types.time",
        "format=parquet types.time=text, MicroTime,",
        "format=parquet types.nanos=micros, NanoTimestamp,",
        "format=parquet types.nanos=text, NanoTime,",
        "format=parquet, MicroTimestamp,",
        "format=csv, NanoTime,"
    })
    void whatSparkRefusesInParquetWarnsOnce(String settings, String type, String named) {
        TestSink sink = sink(settings);
        List<String> warnings = LoggedWarnings.during(
                () -> sink.put(time(type, "0")).flush().putKeyed(Data.text("k"), time(type, "0")));

        assertThat(warnings).hasSize(named == null ? 0 : 1).allMatch(line -> line.contains(named));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void namedUnionsNameEachBranchInEveryFormat(boolean decoded) {
        String type =
                "['null'," + DEPOSIT + "," + WITHDRAWAL + ",'string',{'type':'enum','name':'a.Kind','symbols':['X']}]";
        AvroToConnect converter = new AvroToConnect(holding(type), null, ConversionOptions.DEFAULT);
        SchemaAndValue[] values = List.of("020a", "040a", "060258", "00").stream()
                .map(hex -> decoded
                        ? converter.read(new BinaryReader().reset(HexFormat.of().parseHex(hex), 0, hex.length() / 2))
                        : avro(type, hex))
                .toArray(SchemaAndValue[]::new);
        Path parquet = sink("types.unions=named format=parquet")
                .put(values)
                .flush()
                .dataFiles(TOPIC)
                .get(0);

        assertThat(sink("types.unions=named").put(values).flush().lines(TOPIC))
                .map(line -> line.replace('"', '\''))
                .containsExactly(
                        "{'v':{'Deposit':{'cents':5}}}",
                        "{'v':{'Withdrawal':{'cents':5}}}",
                        "{'v':{'string':'X'}}",
                        "{'v':null}");
        assertThat(sink("types.unions=named format=csv").put(values).flush().lines(TOPIC))
                .contains(quotes("'{''Withdrawal'':{''cents'':5}}'"));
        assertThat(Data.query("SELECT concat_ws('/', v.Deposit.cents, -v.Withdrawal.cents, v.string, v.Kind) FROM '"
                        + parquet + "'"))
                .containsExactly(List.of("5"), List.of("-5"), List.of("X"), List.of(""));
    }

    @Test
    void branchesOfOneNameGetTheirNamespace() {
        String type = "[" + DEPOSIT.replace("Deposit", "a.Paid") + "," + DEPOSIT.replace("Deposit", "b.paid") + "]";
        String likePositions =
                "[" + DEPOSIT.replace("Deposit", "member0") + "," + DEPOSIT.replace("Deposit", "member1") + "]";

        assertThat(sink("types.unions=named")
                        .put(avro(type, "020a"), avro(likePositions, "000a"))
                        .flush()
                        .lines(TOPIC))
                .containsExactly(quotes("{'v':{'b_paid':{'cents':5}}}"), quotes("{'v':{'member0_0':{'cents':5}}}"));
    }

    @Test
    void positionalUnionsWarnOnlyIfTheirBranchesLookAlike() {
        TestSink sink = sink("format=json");
        String alike = "[" + DEPOSIT + "," + WITHDRAWAL + "]";
        String distinct = "[" + DEPOSIT + "," + WITHDRAWAL.replace("cents", "euros") + ",'string','int']";

        assertThat(LoggedWarnings.during(() -> sink.put(avro(distinct, "000a"))))
                .isEmpty();
        assertThat(LoggedWarnings.during(() -> sink.put(avro(alike, "000a"), avro(alike, "020a"))))
                .singleElement()
                .asString()
                .contains("orders", " v", "types.unions=named");
        assertThat(sink.flush().lines(TOPIC)).containsOnly(quotes("{'v':{'cents':5}}"));
    }

    @ParameterizedTest
    @CsvSource({"format=json, 1", "table.name=${record}, 0"})
    void aTopicOfRecordsThatLookAlikeWarnsUnlessTheyGetTheirOwnTables(String setting, int warnings) {
        org.apache.avro.Schema either = Data.avroSchema("[" + DEPOSIT + "," + WITHDRAWAL + "]");
        TestSink sink = sink(setting);

        assertThat(LoggedWarnings.during(() ->
                        sink.put(Data.raw(either, new byte[] {0, 10}), Data.raw(either, new byte[] {2, 10}))))
                .hasSize(warnings)
                .allMatch(line -> line.contains("table.name=${record}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'type':'long'                                   | BIGINT UNSIGNED          | 20 | bigint.unsigned.handling.mode=precise
            'type':'long'                                   | BIGINT UNSIGNED ZEROFILL | 20 | bigint.unsigned.handling.mode=precise
            'type':'long'                                   | SERIAL                   | 20 | bigint.unsigned.handling.mode=precise
            'type':'long'                                   | INT UNSIGNED             | 10 |
            'type':'long'                                   | BIGINT                   | 19 |
            'type':'double'                                 | DECIMAL                  | 30 | decimal.handling.mode=precise
            'type':'double'                                 | DOUBLE                   | 22 |
            'type':'long','logicalType':'timestamp-millis'  | DATETIME                 | 6  | time.precision.mode
            'type':'long','logicalType':'timestamp-millis'  | DATETIME                 | 3  |
            """)
    void aSourceTypeThatDebeziumSendsInexactlyWarnsOnce(String type, String sourceType, int length, String fix) {
        SchemaAndValue value = column(
                "{" + type + ",'connect.parameters':{'__debezium.source.column.type':'" + sourceType
                        + "','__debezium.source.column.length':'" + length + "'}}",
                type.contains("long") ? (Object) 1L : (Object) 1.0);
        TestSink sink = sink("format=json");

        assertThat(LoggedWarnings.during(() -> sink.put(value, value).flush()))
                .hasSize(fix == null ? 0 : 1)
                .allMatch(line -> line.contains(fix) && line.contains(sourceType));
        assertThat(sink.rows(TOPIC)).hasSize(2);
    }

    @Test
    void columnsThatDifferOnlyInCaseLandWithOneWarning() {
        Schema inner = SchemaBuilder.struct()
                .field("zip", Schema.INT32_SCHEMA)
                .field("ZIP", Schema.INT32_SCHEMA)
                .build();
        SchemaAndValue nested = struct(
                SchemaBuilder.struct().field("to", inner).build(),
                struct(inner, 1, 2).value());
        TestSink inferred = sink("format=json");
        TestSink typed = sink("format=parquet");

        assertThat(LoggedWarnings.during(() -> inferred.put(schemaless("{'userId':1}"))
                        .flush()
                        .put(schemaless("{'userid':2}"))
                        .flush()
                        .put(schemaless("{'more':3}"))
                        .flush()))
                .singleElement()
                .asString()
                .contains("userId and userid", "ReplaceField");
        assertThat(inferred.columns(TOPIC)).startsWith("userId INT8", "userid INT8");
        assertThat(LoggedWarnings.during(() -> typed.put(nested).flush()))
                .singleElement()
                .asString()
                .contains("to.zip and to.ZIP");
    }
}
