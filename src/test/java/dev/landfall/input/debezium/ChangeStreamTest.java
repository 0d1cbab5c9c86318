package dev.landfall.input.debezium;

import static dev.landfall.sink.Data.quotes;
import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.Data.struct;
import static dev.landfall.sink.TestSink.TIMESTAMP;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.sink.Data;
import dev.landfall.sink.TestSink;
import dev.landfall.sink.runtime.Metric;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeStreamTest {
    private static final String LOAD = "sales.orders";
    private static final String CHANGES = "sales.orders__ct";
    private static final String UNAVAILABLE = "__debezium_unavailable_value";
    private static final Schema KEY =
            SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build();
    private static final Schema A = row().build();
    private static final Schema B =
            row().field("added", Schema.OPTIONAL_INT32_SCHEMA).build();

    @TempDir
    Path dir;

    private final Map<String, Object> source = new HashMap<>(Map.of(
            "connector",
            "postgresql",
            "name",
            "shop",
            "db",
            "main",
            "schema",
            "sales",
            "table",
            "orders",
            "ts_ms",
            TIMESTAMP,
            "txId",
            741L,
            "lsn",
            99L));

    private static SchemaBuilder row() {
        return SchemaBuilder.struct()
                .optional()
                .field("id", Schema.INT32_SCHEMA)
                .field("doc", Schema.STRING_SCHEMA);
    }

    private static SchemaAndValue key(int id) {
        return struct(KEY, id);
    }

    private static Object values(Schema row, int id, String doc) {
        return doc == null ? null : struct(row, id, doc).value();
    }

    private SchemaAndValue envelope(Schema row, String op, Object before, Object after) {
        SchemaBuilder fields = SchemaBuilder.struct();
        source.forEach((name, value) ->
                fields.field(name, value instanceof Long ? Schema.INT64_SCHEMA : Schema.STRING_SCHEMA));
        Struct from = new Struct(fields.build());
        source.forEach(from::put);
        Schema schema = SchemaBuilder.struct()
                .field("before", row)
                .field("after", row)
                .field("source", from.schema())
                .field("op", Schema.STRING_SCHEMA)
                .build();
        return struct(schema, before, after, from, op);
    }

    private void change(TestSink sink, String op, int id, String before, String after) {
        sink.putKeyed(key(id), envelope(A, op, values(A, id, before), values(A, id, after)));
    }

    private void insert(TestSink sink, int partition, Schema row, long millis) {
        source.put("ts_ms", TIMESTAMP + millis);
        sink.put(TOPIC, partition, key(1), envelope(row, "c", null, values(row, 1, "x")));
    }

    @Test
    void aSnapshotRowAndItsChangesCommitTogether() {
        TestSink sink = new TestSink(dir);
        source.put("snapshot", "last");
        change(sink, "r", 1, null, "a");
        source.remove("snapshot");
        source.put("ts_ms", TIMESTAMP + 1230);
        change(sink, "c", 2, null, "b");
        change(sink, "u", 2, "b", "c");
        source.put("ts_ms", TIMESTAMP + 5);
        change(sink, "u", 2, null, "d");
        change(sink, "d", 2, "", null);
        sink.putKeyed(key(2), SchemaAndValue.NULL).flush();

        assertThat(sink.lines(LOAD)).containsExactly(quotes("{'id':1,'doc':'a'}"));
        assertThat(sink.lines(CHANGES).get(0))
                .isEqualTo(
                        quotes(
                                "{'header__change_seq':'20250121083016230000000000000000001','header__change_oper':'I',"
                                        + "'header__change_mask':'0180','header__stream_position':'99','header__operation':'INSERT',"
                                        + "'header__transaction_id':'741','header__timestamp':'2025-01-21 08:30:16.230000','id':2,'doc':'b'}"));
        assertThat(sink.show(CHANGES, "change_seq", "change_oper", "change_mask", "doc")
                        .subList(1, 4))
                .containsExactly(
                        "20250121083016230000000000000000002 U 0100 c",
                        "20250121083016230000000000000000003 U 0180 d",
                        "20250121083016230000000000000000004 D 0080 ");
        assertThat(sink.rows(CHANGES)).hasSize(4);
        var load = sink.dfms(LOAD).get(0);
        var changes = sink.dfms(CHANGES).get(0);
        assertThat(changes.at("/landfallInfo/batch")).isEqualTo(load.at("/landfallInfo/batch"));
        assertThat(load.at("/landfallInfo/lastSnapshotRow").asBoolean()).isTrue();
        assertThat(changes.at("/landfallInfo/operations"))
                .hasToString(quotes("{'INSERT':1,'UPDATE':2,'DELETE':1,'BEFOREIMAGE':0,'TRUNCATE':0}"));
        assertThat(changes.toString())
                .contains(
                        quotes("'sourceEndpoint':'shop','sourceEndpointType':'PostgreSQL'"),
                        quotes("'name':'20250121-083116000','extension':'json'"),
                        quotes(
                                "'firstTransactionTimestamp':'2025-01-21T08:30:16.230','lastTransactionTimestamp':'2025-01-21T08:30:15.005','content':'changes'"),
                        quotes(
                                "'sourceSchema':'sales','sourceTable':'orders','targetSchema':'sales','targetTable':'orders__ct','tableVersion':1"));
        assertThat(changes.at("/dataInfo/columns").findValuesAsText("primaryKeyPos"))
                .endsWith("0", "1", "0");
    }

    @Test
    void beforeImagesShareTheirUpdatesSequenceUnderFewerHeaders() {
        TestSink sink = new TestSink(
                dir, "changes.before.image=true", "changes.header.columns=header__change_mask,change_oper,change_seq");
        change(sink, "u", 1, "a", "b");

        assertThat(sink.flush().show(CHANGES, "change_seq", "change_oper", "change_mask", "doc"))
                .containsExactly(
                        "20250121083015000000000000000000000 B 00 a", "20250121083015000000000000000000000 U 10 b");
        assertThat(sink.columns(CHANGES)).hasSize(5).startsWith("header__change_seq STRING");
    }

    @ParameterizedTest
    @CsvSource({"keep," + UNAVAILABLE, "null,null"})
    void anUnavailableValueIsNamedAndLeftOutOfTheMask(String setting, String landed) {
        TestSink sink = new TestSink(dir, "changes.unavailable.value=" + setting);
        change(sink, "u", 1, null, UNAVAILABLE);

        assertThat(sink.flush().show(CHANGES, "change_mask", "doc")).containsExactly("0080 " + landed);
        assertThat(sink.dfmValues(CHANGES, "/landfallInfo/unavailableColumns/0"))
                .containsExactly("doc");
    }

    @Test
    void truncatesAndIncrementalSnapshotsKeepTheVersionAndTheKey() {
        TestSink sink = new TestSink(dir);
        source.put("snapshot", "incremental");
        change(sink, "r", 1, null, "a");
        sink.flush().close();

        TestSink restarted =
                new TestSink(dir).seek(1).put(envelope(A, "t", null, null)).flush();

        assertThat(restarted.show(CHANGES, "operation", "change_mask", "id"))
                .containsExactly("UPDATE 0180 1", "TRUNCATE 0000 null");
        assertThat(restarted.dfmValues(CHANGES, "/dataInfo/tableVersion")).containsExactly("1", "1");
        assertThat(restarted.dfmValues(CHANGES, "/dataInfo/columns/7/primaryKeyPos"))
                .containsExactly("1", "1");
        assertThat(restarted.dfmValues(CHANGES, "/fileInfo/name"))
                .containsExactly("20250121-083115000", "20250121-083115001");
    }

    @Test
    void aDeleteCountsItsKeyOrWithNoKeyEveryColumn() {
        TestSink sink = new TestSink(dir)
                .put(envelope(A, "d", values(A, 1, "a"), null), SchemaAndValue.NULL)
                .flush();
        source.put("table", "keyed");
        change(sink, "c", 7, null, "a");
        change(sink, "d", 7, null, null);

        assertThat(sink.flush().show(CHANGES, "change_mask", "doc")).containsExactly("0180 a");
        assertThat(sink.show("sales.keyed__ct", "change_oper", "change_mask", "id", "doc"))
                .containsExactly("I 0180 7 a", "D 0080 7 null");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void everyDdlRaisesTheVersionEvenIfCommitTimesTie(int millisApart) {
        TestSink together = new TestSink(dir.resolve("together"));
        TestSink apart = new TestSink(dir.resolve("apart"));
        List<Schema> history = List.of(A, A, B, B, A, A);
        for (int i = 0; i < history.size(); i++) {
            insert(together, 0, history.get(i), (long) i * millisApart);
            insert(apart, 0, history.get(i), (long) i * millisApart);
            apart.flush();
        }

        assertThat(together.flush().dfmValues(CHANGES, "/dataInfo/tableVersion"))
                .containsExactly("1", "2", "3");
        assertThat(apart.dfmValues(CHANGES, "/dataInfo/tableVersion")).containsExactly("1", "1", "2", "2", "3", "3");
        insert(apart, 1, B, 3L * millisApart);
        assertThat(apart.flush().dfmValues(CHANGES, "/dataInfo/tableVersion")).endsWith("3", "2");
    }

    @Test
    void aLaggingPartitionGetsTheVersionOfItsTime() {
        TestSink fast = new TestSink(dir);
        TestSink slow = new TestSink(dir);
        insert(fast, 0, A, 0);
        insert(fast, 0, B, 20);
        insert(fast, 0, A, 40);
        fast.flush();
        for (int millis : new int[] {10, 20, 21, 35, 41}) {
            insert(slow, 1, millis == 21 ? B : A, millis);
            slow.flush();
        }

        assertThat(slow.dfmValues(CHANGES, "/dataInfo/tableVersion"))
                .containsExactly("1", "2", "3", "1", "1", "2", "3", "3");
    }

    @Test
    void anOlderStructureThatCommitsLateLeavesTheNewerItsNumber() {
        TestSink sink = new TestSink(dir);
        insert(sink, 0, B, 20);
        insert(sink.flush(), 1, A, 10);
        insert(sink.flush(), 1, B, 30);

        assertThat(sink.flush().dfmValues(CHANGES, "/dataInfo/tableVersion")).containsExactly("1", "2", "1");
    }

    @Test
    void filesInNameOrderReplayEachPartitionInOrder() {
        TestSink sink = new TestSink(dir);
        insert(sink, 0, A, 0);
        insert(sink.flush(), 1, B, 20);
        insert(sink, 0, A, 10);
        insert(sink, 0, B, 30);

        assertThat(sink.flush().dfmValues(CHANGES, "/dataInfo/tableVersion")).containsExactly("1", "2", "1", "2");
        assertThat(sink.dfmValues(CHANGES, "/landfallInfo/sources/0/firstOffset"))
                .containsExactly("0", "0", "1", "2");
    }

    @Test
    void twoSourceTablesRenamedToOneShareTwoFilesABatch() {
        TestSink sink = new TestSink(dir, "table.renames=sales.a=lake.all, sales.b=lake.all");
        for (int i = 0; i < 1000; i++) {
            source.put("table", i % 2 == 0 ? "a" : "b");
            insert(i == 500 ? sink.flush() : sink, 0, i % 2 == 0 ? A : B, i);
        }

        assertThat(sink.flush().dfmValues("lake.all__ct", "/dataInfo/tableVersion"))
                .containsExactly("1", "2", "1", "2");
        assertThat(sink.dfmValues("lake.all__ct", "/dataInfo/sourceTable")).containsExactly("a", "b", "a", "b");
    }

    @Test
    void tablesOfTwoDatabasesDoNotMergeByAccident() {
        TestSink merging = new TestSink(dir.resolve("a"));
        TestSink parting = new TestSink(dir.resolve("b"), "table.schema=${db}");
        TestSink deliberate = new TestSink(dir.resolve("c"), "table.schema=lake");
        for (String db : List.of("east", "west")) {
            source.put("db", db);
            List.of(merging, parting, deliberate).forEach(sink -> insert(sink, 0, A, 0));
        }

        assertThatThrownBy(merging::flush).hasMessageContainingAll("shop/east and shop/west", "table.schema=${db}");
        assertThat(merging.staged()).isEmpty();
        assertThat(parting.flush().tree()).hasSize(4).anyMatch(key -> key.startsWith("west.orders__ct/"));
        assertThat(deliberate.flush().rows("lake.orders__ct")).hasSize(2);
    }

    @Test
    void aTopicDoesNotShareTheFolderOfATableWithItsName() {
        TestSink sink = new TestSink(dir);
        change(sink, "r", 1, null, "a");
        sink.flush().put("sales.orders", 0, SchemaAndValue.NULL, key(1));

        assertThatThrownBy(sink::flush).hasMessageContainingAll("would share the folder sales.orders", "table.renames");
    }

    @Test
    void thePrimaryKeyCanBeSetAndMustExist() {
        TestSink sink = new TestSink(dir, "table.primary.key=sku,sales.orders=doc+id");
        change(sink, "r", 1, null, "a");
        source.put("table", "other");
        change(sink, "r", 1, null, "a");

        assertThat(sink.flush().dfms(LOAD).get(0).findValuesAsText("primaryKeyPos"))
                .containsExactly("2", "1");
        assertThat(sink.deadLetters)
                .singleElement()
                .asString()
                .contains("table.primary.key names [sku]", "sales.other=<column>");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'connector':'mysql','db':'shop','file':'bin.000003','pos':154,'gtid':null  | shop.t__ct | bin.000003:154 null
            'connector':'sqlserver','db':'d','schema':'dbo','change_lsn':'27:758:3'    | dbo.t__ct  | 27:758:3 null
            'connector':'oracle','db':'d','schema':'HR','scn':'2868546','txId':'0a00'  | HR.t__ct   | 2868546 0a00
            'connector':'other'                                                        | t__ct      | orders:0:0 null
            """)
    void eachDatabaseGivesItsNamesAndPosition(String fields, String folder, String expected) {
        TestSink sink =
                new TestSink(dir).put(schemaless("{'op':'c','after':{'id':1},'source':{'table':'t'," + fields + "}}"));

        assertThat(sink.flush().show(folder, "stream_position", "transaction_id"))
                .containsExactly(expected);
    }

    @Test
    void sqlServersZonedTimestampsKeepTheirSeventhDigit() {
        Schema row = SchemaBuilder.struct()
                .optional()
                .field("at", SchemaBuilder.string().name("io.debezium.time.ZonedTimestamp"))
                .build();
        source.put("connector", "sqlserver");

        TestSink sink = new TestSink(dir)
                .put(envelope(
                        row,
                        "r",
                        null,
                        struct(row, "2023-11-15T00:13:20.1234567+02:00").value()));

        assertThat(sink.flush().show(LOAD, "at")).containsExactly("2023-11-14 22:13:20.123456700");
    }

    @Test
    void mongoDocumentsLandAsJsonText() {
        String from = "'source':{'connector':'mongodb','db':'shop','collection':'carts'}";
        TestSink sink = new TestSink(dir)
                .putKeyed(schemaless("{'id':'7'}"), schemaless("{'op':'c','after':'{\\'_id\\': 7}'," + from + "}"))
                .putKeyed(
                        schemaless("{'id':'7'}"),
                        schemaless("{'op':'u','after':null,'updateDescription':{'removedFields':['a']}," + from + "}"))
                .putKeyed(schemaless("{'id':'7'}"), schemaless("{'op':'d','after':null," + from + "}"))
                .flush();

        assertThat(sink.show("shop.carts__ct", "change_oper", "id", "document"))
                .containsExactly("I 7 {\"_id\": 7}", "U 7 " + UNAVAILABLE, "D 7 null");
        assertThat(sink.rows("shop.carts__ct").get(1).get("update_description"))
                .hasToString(quotes("{'removedFields':['a']}"));
        assertThat(sink.dfmValues("shop.carts__ct", "/dataInfo/columns/7/primaryKeyPos"))
                .containsExactly("1");
    }

    @Test
    void controlRecordsAreLeftOutButLookalikesLand() {
        TestSink sink = new TestSink(dir)
                .putKeyed(schemaless("{'serverName':'shop'}"), schemaless("{'ts_ms':1}"))
                .put(schemaless("{'status':'END','id':'1','event_count':2,'data_collections':[]}"))
                .put(schemaless("{'op':'m','source':{},'message':{'prefix':'p'}}"))
                .put(schemaless("{'source':{},'databaseName':'d','ddl':'DROP TABLE t','tableChanges':[]}"))
                .put(schemaless("{'ts_ms':1}"), schemaless("{'op':'x','source':'web','after':1}"))
                .put(schemaless("{'id':1,'op':'c','source':{'app':'web'},'after':{'v':1}}"))
                .flush();

        assertThat(sink.metric(Metric.RECORDS_LEFT_OUT)).isEqualTo(4);
        assertThat(sink.rows(TOPIC)).hasSize(3);
    }

    @Test
    void whatIsNoChangeIsRefusedWithTheFix() {
        TestSink sink = new TestSink(dir, "input=debezium")
                .put(key(1), envelope(A, "x", null, null), envelope(A, "u", null, null));
        Schema clashing = SchemaBuilder.struct()
                .optional()
                .field("header__operation", Schema.INT32_SCHEMA)
                .build();
        sink.put(envelope(clashing, "c", null, struct(clashing, 1).value()));

        assertThat(sink.flush().tree()).isEmpty();
        assertThat(sink.deadLetters)
                .satisfiesExactly(
                        first -> assertThat(first).contains("no Debezium envelope", "input=debezium_flat"),
                        second -> assertThat(second).contains("the operation \"x\""),
                        third -> assertThat(third).contains("has no 'after'"),
                        fourth -> assertThat(fourth).contains("header__operation", "changes.header.columns"));
    }

    @Test
    void aCompactedTopicLandsAsUpdatesAndDeletes() {
        SchemaAndValue value =
                struct(SchemaBuilder.struct().field("qty", Schema.INT32_SCHEMA).build(), 2);
        TestSink sink = new TestSink(dir, "input=debezium_flat")
                .putKeyed(key(7), value)
                .putKeyed(key(7), SchemaAndValue.NULL)
                .flush();
        TestSink restarted = new TestSink(dir, "input=debezium_flat").seek(2).putKeyed(key(8), SchemaAndValue.NULL);
        restarted
                .put("users", 0, Data.text("user-7"), value)
                .put("users", 0, Data.text("user-7"), SchemaAndValue.NULL)
                .flush();

        assertThat(sink.show("orders__ct", "change_oper", "change_mask", "qty", "id"))
                .containsExactly("U 0180 2 7", "D 0100 null 7", "D 0100 null 8");
        assertThat(sink.dfmValues("orders__ct", "/dataInfo/tableVersion")).containsExactly("1", "1");
        assertThat(sink.show("users__ct", "change_oper", "qty", "key")).containsExactly("U 2 user-7", "D null user-7");
    }

    @Test
    void aFlatDeleteLandsOnceInItsTableWhereverARestartFalls() {
        Schema flat = SchemaBuilder.struct()
                .field("id", Schema.INT32_SCHEMA)
                .field("__op", Schema.STRING_SCHEMA)
                .field("__deleted", Schema.STRING_SCHEMA)
                .field("__table", Schema.STRING_SCHEMA)
                .field("__source_ts_ms", Schema.INT64_SCHEMA)
                .build();
        new TestSink(dir)
                .putKeyed(key(1), struct(flat, 1, "r", "false", "items", 1000L))
                .putKeyed(key(1), struct(flat, 1, "d", "true", "items", 2000L))
                .flush();

        TestSink restarted =
                new TestSink(dir).seek(2).putKeyed(key(1), SchemaAndValue.NULL).flush();
        restarted.putKeyed(key(2), SchemaAndValue.NULL).flush();

        assertThat(restarted.lines("items")).containsExactly("{\"id\":1}");
        assertThat(restarted.show("items__ct", "change_oper", "id", "timestamp"))
                .containsExactly("D 1 1970-01-01 00:00:02.000000", "D 2 2025-01-21 08:30:15.003000");
        assertThat(restarted.tree()).hasSize(6);
        assertThat(restarted.committable()).isEqualTo(4);
    }

    @Test
    void aSchemalessEnvelopeIsMaskedByTheInferredColumns() {
        String from = "'source':{'schema':'sales','table':'orders'}";
        TestSink sink = new TestSink(dir, "input.parse.json=true", "changes.header.columns=change_oper,change_mask");
        for (String change : List.of(
                "'op':'r','after':{'id':1,'a':1}",
                "'op':'u','before':{'id':1,'a':1,'b':null},'after':{'b':'x','id':1,'a':1}",
                "'op':'c','after':{'id':2}",
                "'op':'d','before':{'id':2}",
                "'op':'t','before':null")) {
            sink.putKeyed(
                    change.contains("'t'") ? SchemaAndValue.NULL : Data.text("{\"id\":1}"),
                    Data.text(quotes("{" + change + "," + from + "}")));
        }

        assertThat(sink.flush().lines(LOAD)).containsExactly(quotes("{'id':1,'a':1,'b':null}"));
        assertThat(sink.show(CHANGES, "change_oper", "change_mask", "id", "a", "b"))
                .containsExactly("U 10 1 1 x", "I 1C 2 null null", "D 04 2 null null", "T 00 null null null");
        assertThat(sink.dfmValues(CHANGES, "/dataInfo/tableVersion")).containsExactly("1");
    }

    @Test
    void aTombstonesKeyTakesTheTypeOfItsColumn() {
        Schema wide = SchemaBuilder.struct().field("id", Schema.INT64_SCHEMA).build();
        Schema text = SchemaBuilder.struct().field("id", Schema.STRING_SCHEMA).build();
        TestSink sink = new TestSink(dir, "input=debezium_flat")
                .putKeyed(struct(wide, 7L), struct(A, 7, "a"))
                .putKeyed(struct(wide, 7L), SchemaAndValue.NULL)
                .putKeyed(struct(text, "8"), SchemaAndValue.NULL)
                .flush();
        assertThat(sink.dfmValues("orders__ct", "/dataInfo/tableVersion")).containsExactly("1");

        sink.putKeyed(struct(wide, 1L << 40), SchemaAndValue.NULL).flush();

        assertThat(sink.show("orders__ct", "change_oper", "id")).containsExactly("U 7", "D 7", "D 8");
        assertThat(sink.deadLetters).singleElement().asString().contains("1099511627776", "INT4", "key.converter");
    }

    @Test
    void aFlatRowWhoseKeyAndValueDifferIsRefused() {
        TestSink sink = new TestSink(dir, "input=debezium_flat").putKeyed(key(99), struct(A, 1, "a"));

        assertThat(sink.deadLetters).singleElement().asString().contains("$.id", "differ", "table.primary.key");
    }

    @Test
    void flatTablesOfTwoSchemasDoNotMergeByAccident() {
        TestSink merging = new TestSink(dir.resolve("a"));
        TestSink parting = new TestSink(dir.resolve("b"), "table.schema=${schema}");
        for (String schema : List.of("s1", "s2")) {
            SchemaAndValue row = schemaless("{'id':1,'__op':'c','__table':'t','__schema':'" + schema + "'}");
            List.of(merging, parting).forEach(sink -> sink.put(row));
        }

        assertThatThrownBy(merging::flush).hasMessageContainingAll("/s1 and /s2", "${schema}");
        assertThat(parting.flush().dfmValues("s2.t__ct", "/dataInfo/sourceSchema"))
                .containsExactly("s2");
    }
}
