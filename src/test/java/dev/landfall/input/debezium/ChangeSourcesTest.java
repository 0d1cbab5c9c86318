package dev.landfall.input.debezium;

import static dev.landfall.sink.Data.bytes;
import static dev.landfall.sink.Data.fields;
import static dev.landfall.sink.Data.quotes;
import static dev.landfall.sink.Data.schemaless;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.sink.LoggedWarnings;
import dev.landfall.sink.TestSink;
import dev.landfall.sink.runtime.Metric;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What differs among the producers of change streams. */
class ChangeSourcesTest {
    private static final String CHANGES = "orders__ct";
    private static final String PLACEHOLDER = "__debezium_unavailable_value";
    private static final String GTID = "3e11fa47-71ca-11e1-9e33-c80aa9429562:23";

    @TempDir
    Path dir;

    private static SchemaAndValue insert(String source) {
        return schemaless("{'op':'c','after':{'id':1},'source':{'table':'orders'," + source + "}}");
    }

    static Stream<Arguments> placeholders() {
        return Stream.of(PLACEHOLDER, "?>?unchanged~").flatMap(name -> {
            byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
            SchemaAndValue list = new SchemaAndValue(
                    SchemaBuilder.array(Schema.STRING_SCHEMA).build(),
                    List.of(HexFormat.of().formatHex(bytes)));
            return Stream.of(
                            name,
                            bytes,
                            HexFormat.of().formatHex(bytes),
                            HexFormat.of().withUpperCase().formatHex(bytes),
                            Base64.getEncoder().encodeToString(bytes),
                            Base64.getUrlEncoder().encodeToString(bytes),
                            quotes("{'" + name + "':'" + name + "'}"),
                            list)
                    .map(value -> Arguments.of(name, value));
        });
    }

    @ParameterizedTest
    @MethodSource("placeholders")
    void thePlaceholderIsRecognisedInEachEncoding(String name, Object value) {
        String setting = name.equals(PLACEHOLDER) ? "format=json" : "changes.unavailable.placeholder=" + name;
        TestSink sink = new TestSink(dir, "changes.unavailable.value=null", setting)
                .put(fields("__op", "u", "v", value, "other", name.equals(PLACEHOLDER) ? "x" : PLACEHOLDER))
                .flush();

        assertThat(sink.show(CHANGES, "change_mask", "v")).containsExactly("0100 null");
        assertThat(sink.dfms(CHANGES).get(0).at("/landfallInfo/unavailableColumns"))
                .hasToString(quotes("['v']"));
    }

    @Test
    void aPlaceholderMayBeGivenInHexAndIsFoundWithNoSchema() {
        TestSink sink = new TestSink(
                        dir, "changes.unavailable.value=null", "changes.unavailable.placeholder=hex:fffe41")
                .put(schemaless("{'__op':'u','a':'//5B','b':[-1,-2,65],'c':['fffe41'],'d':'fffe'}"))
                .flush();

        assertThat(sink.show(CHANGES, "d")).containsExactly("fffe");
        assertThat(sink.dfms(CHANGES).get(0).at("/landfallInfo/unavailableColumns"))
                .hasToString(quotes("['a','b','c']"));
    }

    @Test
    void oraclesCommitTimeComesBeforeItsStatementTime() {
        TestSink sink = new TestSink(dir)
                .put(insert("'connector':'oracle','ts_ms':1000,'ts_us':1000005,'commit_ts_ms':9000"))
                .put(insert("'connector':'oracle','ts_ms':1000,'commit_ts_ms':null"))
                .put(schemaless("{'id':1,'__op':'c','__source_ts_ms':1000,'__source_commit_ts_ms':8000}"))
                .flush();

        assertThat(sink.show(CHANGES, "timestamp"))
                .containsExactly(
                        "1970-01-01 00:00:09.000000", "1970-01-01 00:00:01.000000", "1970-01-01 00:00:08.000000");
    }

    @Test
    void mySqlsGtidIsTheTransactionAndItsColumnIsDeclaredLongEnough() {
        TestSink sink = new TestSink(dir)
                .put(insert("'connector':'mysql','gtid':null"))
                .flush()
                .put(insert("'connector':'mysql','gtid':'" + GTID + "'"))
                .put(schemaless("{'id':1,'__op':'c','__source_gtid':'" + GTID + "'}"))
                .flush();

        assertThat(sink.show(CHANGES, "transaction_id")).containsExactly("null", GTID, GTID);
        assertThat(sink.dfmValues(CHANGES, "/dataInfo/columns/5/length")).containsExactly("32", "128");
    }

    @ParameterizedTest
    @CsvSource({
        "oracle,Oracle",
        "mysql,MySQL",
        "postgresql,PostgreSQL",
        "sqlserver,SQL Server",
        "mongodb,MongoDB",
        "vitess,vitess"
    })
    void theEndpointTypeIsTheDatabasesName(String connector, String name) {
        TestSink sink = new TestSink(dir)
                .putKeyed(schemaless("{'id':'1'}"), insert("'connector':'" + connector + "'"))
                .flush();

        assertThat(sink.dfmValues(CHANGES, "/taskInfo/sourceEndpointType")).containsExactly(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'x'", "'{}'", "1", "[]", "true"})
    void anEnvelopeWhoseRowIsNoRecordIsABadRecordAmongGoodOnes(String after) {
        SchemaAndValue key = schemaless("{'id':1}");
        SchemaAndValue bad = schemaless("{'op':'c','after':" + after + ",'source':{'table':'orders'}}");
        SchemaAndValue badBefore =
                schemaless("{'op':'u','before':" + after + ",'after':{'id':1},'source':{'table':'orders'}}");
        TestSink sink = new TestSink(dir, "changes.before.image=true")
                .putKeyed(key, bad)
                .putKeyed(key, insert("'ts_ms':1"))
                .putKeyed(key, bad)
                .putKeyed(key, badBefore)
                .flush();

        assertThat(sink.show(CHANGES, "change_oper", "id")).containsExactly("I 1");
        assertThat(sink.columns(CHANGES)).hasSize(8);
        assertThat(sink.deadLetters).hasSize(3).allMatch(letter -> letter.contains("is no record"));
    }

    @Test
    void aMongoDbDocumentIsNeverDropped() {
        String source = ",'source':{'connector':'mongodb','collection':'orders'}}";
        SchemaAndValue key = schemaless("{'id':'1'}");
        TestSink sink = new TestSink(dir)
                .putKeyed(key, schemaless("{'op':'c','after':{'a':1}" + source))
                .putKeyed(key, schemaless("{'op':'u','after':[1]" + source))
                .putKeyed(key, schemaless("{'op':'c','after':null" + source))
                .put(schemaless("{'op':'d','after':null" + source))
                .flush();

        assertThat(sink.show(CHANGES, "document")).containsExactly(quotes("{'a':1}"));
        assertThat(sink.deadLetters).hasSize(3);
    }

    @Test
    void envelopesWithNoSourceLandInTheTopicsTable() {
        TestSink sink = new TestSink(dir, "input=debezium", "table.primary.key=id", "dlq=false")
                .put(schemaless("{'before':null,'after':{'id':1},'op':'c'}"))
                .put(schemaless("{'before':{'id':1},'after':null,'op':'d','source':null,'ts_ms':7000}"))
                .put(schemaless("{'op':'m','source':{'connector':'TiCDC'},'ts_ms':1}"))
                .put(schemaless("{'before':null,'after':null,'op':'m'}"))
                .put(schemaless("{'ddl':'DROP TABLE t','databaseName':'d'}"))
                .put(schemaless("{'ts_ms':1}"))
                .flush();

        assertThat(sink.show(CHANGES, "change_oper", "id", "timestamp", "stream_position"))
                .containsExactly(
                        "I 1 2025-01-21 08:30:15.000000 orders:0:0", "D 1 1970-01-01 00:00:07.000000 orders:0:1");
        assertThat(sink.metric(Metric.RECORDS_LEFT_OUT)).isEqualTo(4);
    }

    @ParameterizedTest
    @CsvSource({"__other,1", "__snapshot,0", "__source_snapshot,0"})
    void aFlatSnapshotRowThatMayBeIncrementalWarnsOnce(String field, int warnings) {
        SchemaAndValue row = fields("id", 1, "__op", "r", field, "true");
        TestSink sink = new TestSink(dir);

        assertThat(LoggedWarnings.during(() -> sink.put(row, row)))
                .hasSize(warnings)
                .allMatch(line -> line.contains("incremental") && line.contains("add.fields"));
    }
}
