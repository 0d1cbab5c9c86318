package dev.landfall.destination.landing;

import static dev.landfall.sink.Data.quotes;
import static dev.landfall.sink.Data.struct;
import static dev.landfall.sink.TestSink.TIMESTAMP;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.sink.Data;
import dev.landfall.sink.TestSink;
import dev.landfall.sink.runtime.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Time;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Plain records: how files are cut, named and described. */
public class FilesTest {
    public static final Schema PLACED = SchemaBuilder.struct()
            .name("shop.Placed")
            .field("id", Schema.INT64_SCHEMA)
            .field("note", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    private static final Schema PAID = SchemaBuilder.struct()
            .name("shop.Paid")
            .field("id", Schema.INT64_SCHEMA)
            .build();

    @TempDir
    Path dir;

    public static SchemaAndValue placed(long id) {
        return struct(PLACED, id, "n" + id);
    }

    public static TestSink putPlaced(TestSink sink, int from, int to) {
        sink.seek(from);
        for (int id = from; id < to; id++) {
            sink.put(placed(id));
        }
        return sink;
    }

    @Test
    void aDfmDescribesItsFileInFull() throws Exception {
        TestSink sink = new TestSink(
                dir.resolve("new/lake"),
                "format=csv",
                "compression=gzip",
                "dfm.source.user=etl",
                "dfmCustomProperties= Color = Blue ;;Note=a\\;b=c;");
        sink.seek(10);
        for (long id = 10; id < 20; id++) {
            sink.putKeyed(struct(PAID, id), placed(id));
        }
        sink.flush();

        assertThat(sink.tree()).containsExactly("orders/LOAD00000001.csv.gz", "orders/LOAD00000001.dfm");
        byte[] file = Files.readAllBytes(sink.dataFiles(TOPIC).get(0));
        ObjectNode dfm = (ObjectNode) sink.dfms(TOPIC).get(0);
        assertThat(dfm.withObjectProperty("taskInfo")
                        .remove("replicationServer")
                        .asText())
                .isNotEmpty();
        assertThat(dfm.withObjectProperty("landfallInfo").remove("batch").asText())
                .hasSize(32);
        String expected = """
                {'dfmVersion':'1.1',
                 'taskInfo':{'name':'lake','sourceEndpoint':'orders','sourceEndpointType':'Kafka',
                   'sourceEndpointUser':'etl','operation':'dataProduced'},
                 'fileInfo':{'name':'LOAD00000001.csv','extension':'gz','location':'%s/orders',
                   'startWriteTimestamp':'2025-01-21T08:31:15.000','endWriteTimestamp':'2025-01-21T08:31:15.000',
                   'firstTransactionTimestamp':'2025-01-21T08:30:15.010',
                   'lastTransactionTimestamp':'2025-01-21T08:30:15.019',
                   'content':'data','recordCount':10,'errorCount':0},
                 'formatInfo':{'format':'delimited','options':{'fieldDelimiter':',','recordDelimiter':'\\n',
                   'nullValue':'','quoteChar':'\\'','escapeChar':'\\''}},
                 'customInfo':{'Color':'Blue','Note':'a;b=c'},
                 'dataInfo':{'sourceSchema':'','sourceTable':'orders','targetSchema':'','targetTable':'orders',
                   'tableVersion':1,'columns':[
                   {'ordinal':1,'name':'id','type':'INT8','length':19,'width':8,'precision':0,'scale':0,'primaryKeyPos':1},
                   {'ordinal':2,'name':'note','type':'STRING','length':0,'width':0,'precision':0,'scale':0,'primaryKeyPos':0}]},
                 'landfallInfo':{'formatVersion':1,'bytes':%d,'sha256':'%s','previous':null,
                   'sources':[{'connector':'lake','topic':'orders','partition':0,'generation':0,
                     'firstOffset':10,'lastOffset':19,'recordCount':10}],
                   'lastSnapshotRow':false,'unavailableColumns':[]}}
                """.formatted(
                sink.lake,
                file.length,
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(file)));
        assertThat(dfm.toPrettyString())
                .isEqualTo(TestSink.json(quotes(expected)).toPrettyString());
        assertThat(sink.staged()).isEmpty();
    }

    @Test
    void theDfmAndItsExtensionsCanBeLeftOut() {
        assertThat(new TestSink(dir.resolve("a"), "dfm.enabled=false")
                        .put(placed(1))
                        .flush()
                        .tree())
                .containsExactly("orders/LOAD00000001.json");
        assertThat(new TestSink(dir.resolve("b"), "dfm.extensions=false")
                        .put(placed(1))
                        .flush()
                        .dfms(TOPIC)
                        .get(0)
                        .fieldNames())
                .toIterable()
                .containsExactly("dfmVersion", "taskInfo", "fileInfo", "formatInfo", "dataInfo");
    }

    @Test
    void anIdleTopicLandsOnceItsBatchIsOld() {
        TestSink sink = putPlaced(new TestSink(dir), 0, 3);

        sink.now += 59_999;
        assertThat(sink.work().tree()).isEmpty();
        assertThat(sink.committable()).isZero();
        assertThat(sink.metric(Metric.OLDEST_ROW_AGE)).isEqualTo(59_999);
        sink.now += 1;

        assertThat(sink.work().flush().flush().dfmValues(TOPIC, "/fileInfo/recordCount"))
                .containsExactly("3");
        assertThat(sink.committable()).isEqualTo(3);
        assertThat(sink.metric(Metric.OLDEST_ROW_AGE)).isZero();
    }

    @Test
    void neitherOffsetFlushesNorRebalancesCutFiles() {
        TestSink sink = new TestSink(dir);
        for (int second = 0; second < 183; second++, sink.now += 1000) {
            sink.put(placed(second)).work().committable();
            if (second % 20 == 0) {
                sink.task.close(List.of(new TopicPartition(TOPIC, 0)));
                sink.task.open(List.of(new TopicPartition(TOPIC, 0)));
            }
        }

        assertThat(sink.dfmValues(TOPIC, "/fileInfo/recordCount")).containsExactly("61", "61", "61");
    }

    @Test
    void theRecordLimitIsExactAndFilesAreChained() {
        TestSink sink =
                putPlaced(new TestSink(dir, "file.max.records=2"), 0, 21).work();

        assertThat(sink.dfmValues(TOPIC, "/fileInfo/recordCount")).hasSize(10).containsOnly("2");
        assertThat(sink.dfmValues(TOPIC, "/fileInfo/name")).endsWith("LOAD00000009", "LOAD0000000A");
        assertThat(sink.dfmValues(TOPIC, "/landfallInfo/previous")).startsWith("null", "LOAD00000001.json");
        assertThat(sink.committable()).isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource({"parquet,snappy", "csv,none", "json,none", "json,zstd"})
    void aBacklogIsCutWithinAQuarterOfTheSize(String format, String compression) throws IOException {
        TestSink sink = new TestSink(dir, "format=" + format, "compression=" + compression, "file.max.bytes=200KiB");
        Random random = new Random(1);
        for (long id = 0; id < 70_000; id++) {
            sink.put(struct(PLACED, id, new UUID(random.nextLong(), random.nextLong()).toString()));
            if (!sink.paused.isEmpty()) {
                sink.work();
            }
        }
        List<Path> files = sink.work().dataFiles(TOPIC);

        assertThat(files).hasSizeGreaterThan(5);
        for (Path file : files.subList(2, files.size())) {
            assertThat(Files.size(file)).isBetween(150L * 1024, 250L * 1024);
        }
    }

    @Test
    void partitionsShareAFile() {
        TestSink sink = new TestSink(dir);
        for (int i = 0; i < 9; i++) {
            sink.put(TOPIC, i % 3, SchemaAndValue.NULL, placed(i));
        }

        assertThat(sink.flush().dfms(TOPIC)).hasSize(1);
        assertThat(sink.dfms(TOPIC).get(0).at("/landfallInfo/sources").findValuesAsText("recordCount"))
                .containsExactly("3", "3", "3");
    }

    @Test
    void eachStructureHasOneFileAndKeepsItsVersion() {
        Schema documented = SchemaBuilder.struct()
                .name("Other")
                .doc("Docs are no structure")
                .version(9)
                .field("id", SchemaBuilder.int64().doc("The ID"))
                .build();
        TestSink sink = new TestSink(dir);
        for (long id = 0; id < 500; id++) {
            sink.put(placed(id), struct(PAID, id));
        }
        sink.flush().close();
        TestSink restarted = new TestSink(dir)
                .seek(1000)
                .put(struct(documented, 1L), placed(1))
                .flush();

        assertThat(restarted.dfmValues(TOPIC, "/dataInfo/tableVersion")).containsExactly("1", "2", "2", "1");
        assertThat(restarted.dfmValues(TOPIC, "/fileInfo/recordCount")).containsExactly("500", "500", "1", "1");
    }

    @Test
    void recordNamesCanPickTheTable() {
        org.apache.avro.Schema either =
                Data.avroSchema("[{'type':'record','name':'shop.Placed','fields':[{'name':'a','type':'int'}]},"
                        + "{'type':'record','name':'Sent','fields':[{'name':'b','type':'int'}]}]");
        TestSink sink = new TestSink(dir, "table.name=${record}", "table.schema=${topic}")
                .put(struct(PAID, 1L), Data.raw(either, new byte[] {0, 2}), Data.raw(either, new byte[] {2, 4}))
                .flush();

        assertThat(sink.lines("orders.Paid")).containsExactly("{\"id\":1}");
        assertThat(sink.lines("orders.Placed")).containsExactly("{\"a\":1}");
        assertThat(sink.lines("orders.Sent")).containsExactly("{\"b\":2}");
    }

    @Test
    void aTombstoneIsCountedAndLeftOut() {
        TestSink sink = new TestSink(dir)
                .put(placed(0))
                .putKeyed(struct(PAID, 7L), SchemaAndValue.NULL)
                .put(placed(2))
                .flush();

        assertThat(sink.dfmValues(TOPIC, "/fileInfo/recordCount")).containsExactly("2");
        assertThat(sink.metric(Metric.RECORDS_LEFT_OUT)).isEqualTo(1);
        assertThat(sink.committable()).isEqualTo(3);
    }

    @Test
    void theKeyLandsOnlyWithKafkaColumns() {
        SchemaAndValue value =
                struct(SchemaBuilder.struct().field("qty", Schema.INT32_SCHEMA).build(), 2);
        assertThat(new TestSink(dir).putKeyed(struct(PAID, 7L), value).flush().columns(TOPIC))
                .containsExactly("qty INT4");

        TestSink sink = new TestSink(dir, "kafka.columns=headers, KEY,topic,partition,offset,timestamp");
        var record = TestSink.record(TOPIC, 0, 1, TIMESTAMP, struct(PAID, 7L), value);
        record.headers().addString("h", "x").addInt("h", 2);
        sink.task.put(List.of(record, TestSink.record(TOPIC, 0, 2, null, Data.text("user-7"), value)));

        assertThat(sink.flush().lines(TOPIC))
                .containsExactly(
                        quotes("{'qty':2}"),
                        quotes(
                                "{'qty':2,'kafka__key':'{\\'id\\':7}','kafka__topic':'orders','kafka__partition':0,'kafka__offset':1,"
                                        + "'kafka__timestamp':'2025-01-21 08:30:15.000000','kafka__headers':[{'key':'h','value':'x'},{'key':'h','value':2}]}"),
                        quotes(
                                "{'qty':2,'kafka__key':'user-7','kafka__topic':'orders','kafka__partition':0,'kafka__offset':2,"
                                        + "'kafka__timestamp':null,'kafka__headers':[]}"));
        assertThat(sink.dfmValues(TOPIC, "/dataInfo/tableVersion")).containsExactly("1", "2");
    }

    @Test
    void aBadRecordIsDeadLetteredAloneAndCounted() {
        Schema schema = SchemaBuilder.struct().field("at", Time.SCHEMA).build();
        SchemaAndValue[] records = {
            struct(schema, new Date(1)), struct(schema, new Date(25 * 3_600_000L)), struct(schema, new Date(3))
        };

        TestSink sink = new TestSink(dir, "format=parquet").put(records).flush();

        assertThat(sink.dfmValues(TOPIC, "/fileInfo/recordCount")).containsExactly("2");
        assertThat(sink.dfmValues(TOPIC, "/fileInfo/errorCount")).containsExactly("1");
        assertThat(sink.deadLetters).singleElement().asString().contains("$.at", "25:00:00", "offset 1");
        assertThat(sink.committable()).isEqualTo(3);
        assertThatThrownBy(() -> new TestSink(dir, "dlq=false").put(records))
                .hasMessageContainingAll(
                        "topic orders, partition 0, offset 1", "$.at", "errors.deadletterqueue.topic.name");
    }

    @Test
    void namesFromDataStayInsideTheirOwnFolder() {
        List<String> names = List.of(
                "../x",
                "..",
                ".",
                "a/b",
                "a%2Fb",
                "_landfall",
                "x",
                "x__ct",
                "nul\0\n",
                "größe",
                "l".repeat(2000),
                "l".repeat(2001));
        TestSink sink = new TestSink(dir.resolve("lake"));
        names.forEach(name -> sink.put(name, 0, SchemaAndValue.NULL, placed(1)));

        List<String> folders = sink.flush().tree().stream()
                .filter(key -> key.endsWith("/LOAD00000001.dfm"))
                .map(key -> key.substring(0, key.lastIndexOf('/')))
                .toList();

        assertThat(folders).hasSameSizeAs(names).allMatch(folder -> folder.matches("[\\w%][\\w%.~]{0,199}"));
        assertThat(folders).doesNotContain("x__ct", "_landfall");
        assertThat(folders.stream()
                        .map(folder ->
                                sink.dfmValues(folder, "/dataInfo/targetTable").get(0)))
                .containsExactlyInAnyOrderElementsOf(names);
        assertThat(dir.toFile().list()).containsExactly("lake");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '→', quoteCharacter = '`', textBlock = """
            csv.escape.char=\\ → id,note⏎1955,"=old, \\"rare\\", \\\\"⏎2,⏎3,""⏎
            csv.header=none&csv.null.value=\\N&csv.field.delimiter=0x0102 → 1955␁␂"=old, ""rare"", \\"⏎2␁␂\\N⏎3␁␂""⏎
            csv.header=NAMES_AND_TYPES&csv.record.delimiter=\\r\\n&csv.field.delimiter=\\t → id:INT8⇥note:STRING␍⏎1955⇥"=old, ""rare"", \\"␍⏎2⇥␍⏎3⇥""␍⏎
            csv.quote.char='&csv.guard.formulas=true&csv.field.delimiter=⇥ → id⇥note⏎1955⇥'''=old, "rare", \\'⏎2⇥⏎3⇥''⏎
            """)
    void csvFollowsItsSettings(String settings, String expected) {
        TestSink sink = new TestSink(dir, ("format=csv&" + settings.replace('⇥', '\t')).split("&"))
                .put(struct(PLACED, 1955L, "=old, \"rare\", \\"), struct(PLACED, 2L, null), struct(PLACED, 3L, ""))
                .flush();

        assertThat(TestSink.read(sink.dataFiles(TOPIC).get(0)))
                .isEqualTo(expected.replace('⏎', '\n')
                        .replace('␍', '\r')
                        .replace('⇥', '\t')
                        .replace('␁', (char) 1)
                        .replace('␂', (char) 2));
    }

    @Test
    void aDecimalsTypeInTheHeaderIsQuotedForItsComma() {
        TestSink sink = new TestSink(dir, "format=csv", "csv.header=names_and_types")
                .put(Data.column(
                        "{'type':'bytes','logicalType':'decimal','precision':12,'scale':2}", Data.unscaled("1.50")))
                .flush();

        assertThat(sink.lines(TOPIC)).containsExactly("\"v:NUMERIC(12,2)\"", "1.50");
    }
}
