package dev.landfall.input.debezium;

import static dev.landfall.sink.Data.bytes;
import static dev.landfall.sink.Data.column;
import static dev.landfall.sink.Data.fields;
import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.Data.text;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.apache.kafka.connect.data.SchemaAndValue.NULL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.sink.LoggedWarnings;
import dev.landfall.sink.TestSink;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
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

/** A delete names its row by the right key, in its table's columns. */
class DeletesTest {
    private static final String FLAT = "input=debezium_flat";
    private static final String CHANGES = "orders__ct";
    private static final SchemaAndValue LONG_TIME = new SchemaAndValue(
            SchemaBuilder.int64().name("io.debezium.time.MicroTime").build(), 3_020_399_000_000L);

    @TempDir
    Path dir;

    private static SchemaAndValue envelope(String op, SchemaAndValue row) {
        return fields(op.equals("d") ? "before" : "after", row, "source", fields("table", TOPIC), "op", op);
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void aKeyOfBytesIsTheTextOfItsColumn(boolean schemaless, boolean restart) {
        TestSink sink = new TestSink(dir, FLAT, "table.primary.key=id")
                .putKeyed(bytes("abc"), schemaless ? schemaless("{'id':'abc'}") : fields("id", "abc"));
        if (restart) {
            sink.flush();
            sink = new TestSink(dir, FLAT, "table.primary.key=id").seek(1);
        }
        sink.putKeyed(bytes("abc"), NULL)
                .putKeyed(new SchemaAndValue(Schema.BYTES_SCHEMA, new byte[] {-1}), NULL)
                .flush();

        assertThat(sink.show(CHANGES, "change_oper", "id")).containsExactly("U abc", "D abc");
        assertThat(sink.versions(CHANGES)).containsOnly("1");
        assertThat(sink.deadLetters).singleElement().asString().contains("FF", "STRING", "key.converter");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "id"})
    void aKeyOfBytesThatTheValueLacksIsHexInRowsAndDeletesAlike(String column) {
        String[] settings = {FLAT, column.equals("id") ? "table.primary.key=id" : FLAT};
        new TestSink(dir, settings)
                .putKeyed(bytes("abc"), schemaless("{'n':1}"))
                .flush();
        TestSink sink =
                new TestSink(dir, settings).seek(1).putKeyed(bytes("abc"), NULL).flush();

        assertThat(sink.show(CHANGES, "change_oper", column)).containsExactly("U 616263", "D 616263");
    }

    static Stream<Arguments> keys() {
        SchemaAndValue decimal = new SchemaAndValue(Decimal.schema(2), new BigDecimal("1.50"));
        SchemaAndValue date = new SchemaAndValue(org.apache.kafka.connect.data.Date.SCHEMA, new Date(0));
        return Stream.of(
                Arguments.of(7, bytes("8"), "8"),
                Arguments.of(7, text("-8"), "-8"),
                Arguments.of(7, schemaless("{'id':8}"), "8"),
                Arguments.of("a", schemaless("{'id':8}"), "8"),
                Arguments.of(1.5, schemaless("{'id':2.5}"), "2.5"),
                Arguments.of(true, text("false"), "false"),
                Arguments.of(decimal, text("2.5"), "2.50"),
                Arguments.of(date, text("2024-02-29"), "2024-02-29"),
                Arguments.of(7, bytes("abc"), null),
                Arguments.of(7, text("007"), null),
                Arguments.of(7, text("2147483648"), null),
                Arguments.of(7, schemaless("{'id':1.5}"), null),
                Arguments.of(decimal, text("2.555"), null),
                Arguments.of(date, text("2023-02-29"), null),
                Arguments.of(new Date(0), schemaless("{'id':8}"), null),
                Arguments.of(7, schemaless("{'other':8}"), null));
    }

    @ParameterizedTest
    @MethodSource("keys")
    void aKeyBecomesItsColumnsValueOrIsABadRecord(Object inRow, SchemaAndValue key, String landed) {
        String[] settings = {FLAT, "table.primary.key=id"};
        TestSink first = new TestSink(dir, settings)
                .put(fields("id", inRow, "n", 1))
                .putKeyed(key, NULL)
                .put(fields("id", inRow, "n", 2))
                .flush();
        TestSink restarted =
                new TestSink(dir, settings).seek(3).putKeyed(key, NULL).flush();

        assertThat(first.versions(CHANGES)).containsOnly("1");
        assertThat(first.show(CHANGES, "change_oper", "id").stream().filter(row -> row.startsWith("D")))
                .containsExactlyElementsOf(Collections.nCopies(landed == null ? 0 : 2, "D " + landed));
        assertThat(List.of(first, restarted)).allMatch(sink -> sink.deadLetters.size() == (landed == null ? 1 : 0));
    }

    @Test
    void aTextKeyDoesNotWidenAnInferredColumn() {
        TestSink sink = new TestSink(dir, FLAT, "table.primary.key=id")
                .putKeyed(text("5"), schemaless("{'id':5,'n':1}"))
                .flush()
                .putKeyed(text("5"), NULL)
                .putKeyed(text("6"), schemaless("{'__deleted':'true'}"))
                .flush();

        assertThat(sink.show(CHANGES, "change_oper", "id")).containsExactly("U 5", "D 5", "D 6");
        assertThat(sink.versions(CHANGES)).containsOnly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {FLAT, "table.primary.key=_id"})
    void flattenedMongoDbIsKeyedByItsOwnId(String setting) {
        SchemaAndValue key = fields("id", "a1");
        new TestSink(dir, setting)
                .putKeyed(key, fields("_id", "a1", "id", "SKU-1", "__deleted", false))
                .flush();
        TestSink sink = new TestSink(dir, setting)
                .seek(1)
                .putKeyed(key, NULL)
                .putKeyed(fields("id", "a2"), fields("_id", "a2", "__deleted", false))
                .putKeyed(fields("id", "a2"), fields("__deleted", true))
                .putKeyed(fields("id", "a2"), NULL)
                .putKeyed(fields("id", "a3"), fields("_id", "a3", "id", "a3", "__deleted", false))
                .flush();

        assertThat(sink.deadLetters).isEmpty();
        assertThat(sink.show(CHANGES, "change_oper", "_id", "id"))
                .containsExactly("U a1 SKU-1", "D a1 null", "U a2 null", "D a2 null", "U a3 a3");
        assertThat(sink.key(CHANGES)).containsExactly("_id");
        assertThat(sink.versions(CHANGES)).containsOnly("1");
    }

    @Test
    void aTableWithAColumnNamedLikeMongoDbsKeyKeepsItsOwn() {
        SchemaAndValue key = schemaless("{'id':1}");
        TestSink sink = new TestSink(dir, FLAT)
                .putKeyed(key, schemaless("{'id':1,'_id':9}"))
                .putKeyed(key, schemaless("{'id':1,'_id':1}"))
                .putKeyed(key, NULL)
                .flush();

        assertThat(sink.show(CHANGES, "change_oper", "id", "_id")).containsExactly("U 1 9", "U 1 1", "D 1 null");
        assertThat(sink.key(CHANGES)).containsExactly("id");
    }

    @Test
    void noDeleteLandsWithAKeyThatNothingSupplied() {
        TestSink sink = new TestSink(dir, "table.primary.key=sku+shop")
                .putKeyed(fields("id", 1), fields("id", 1, "sku", "a", "shop", 1, "__op", "c"))
                .putKeyed(fields("id", 1), NULL)
                .putKeyed(text("a"), NULL)
                .putKeyed(schemaless("{'sku':'a'}"), schemaless("{'__op':'d'}"))
                .put(schemaless("{'__op':'d'}"))
                .putKeyed(fields("id", 1), envelope("d", fields("id", 1, "sku", null, "shop", null)))
                .put(schemaless("{'op':'d','before':{'id':1},'source':{'table':'orders'}}"))
                .flush();

        assertThat(sink.show(CHANGES, "change_oper")).containsExactly("I");
        assertThat(sink.deadLetters).hasSize(6).allMatch(letter -> letter.contains("names no row"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeleteLandsWheneverItsKeyFits(boolean flat) {
        SchemaAndValue unfit = flat
                ? fields("at", LONG_TIME, "id", 1, "note", "x", "__op", "d")
                : envelope("d", fields("at", LONG_TIME, "id", 1, "note", "x"));
        TestSink keyed =
                new TestSink(dir.resolve("a")).putKeyed(fields("id", 1), unfit).flush();
        TestSink configured = new TestSink(dir.resolve("b"), "table.primary.key=id")
                .put(unfit)
                .flush();
        TestSink keyless = new TestSink(dir.resolve("c")).put(unfit);
        TestSink inKey = new TestSink(dir.resolve("d"), "table.primary.key=at").put(unfit);

        assertThat(List.of(keyed, configured))
                .allSatisfy(sink -> assertThat(sink.show(CHANGES, "change_oper", "at", "id", "note"))
                        .containsExactly("D null 1 x"));
        assertThat(List.of(keyless, inKey))
                .allSatisfy(sink ->
                        assertThat(sink.deadLetters).singleElement().asString().contains("838:59:59"));
    }

    @Test
    void aDeleteWithABadValueAndNoSchemaOrNoFolderLandsToo() {
        TestSink sink = new TestSink(dir, "layout=partitioned", "partition.by=day(at)", "table.primary.key=id")
                .put(new SchemaAndValue(null, Map.of("id", 1, "at", "never", "note", "\ud800", "__op", "d")))
                .flush();

        assertThat(sink.show(CHANGES + "/at_day=__HIVE_DEFAULT_PARTITION__", "change_oper", "id", "at"))
                .containsExactly("D 1 never");
    }

    @Test
    void aDeleteWithFewerColumnsMakesNoVersion() {
        SchemaAndValue key = schemaless("{'id':1}");
        new TestSink(dir, FLAT)
                .putKeyed(key, fields("id", 1, "a", "x", "b", "y"))
                .flush();
        TestSink sink = new TestSink(dir, FLAT)
                .seek(1)
                .putKeyed(key, NULL)
                .flush()
                .putKeyed(key, fields("b", "y", "id", 1, "__deleted", "true"))
                .putKeyed(key, fields("__deleted", true, "__new", 1))
                .putKeyed(key, fields("id", 1, "a", "x", "b", "z"))
                .flush();
        new TestSink(dir)
                .seek(5)
                .putKeyed(key, schemaless("{'op':'d','before':null,'source':{'table':'orders'}}"))
                .flush();

        assertThat(sink.versions(CHANGES)).containsOnly("1");
        assertThat(sink.show(CHANGES, "change_oper", "change_mask", "id", "a", "b"))
                .containsExactly(
                        "U 0380 1 x y",
                        "D 0080 1 null null",
                        "D 0080 1 null y",
                        "D 0080 1 null null",
                        "U 0380 1 x z",
                        "D 0080 1 null null");
    }

    @Test
    void aDeleteOfATableWithNoKeyKeepsItsOwnColumns() {
        TestSink sink = new TestSink(dir)
                .put(envelope("c", fields("a", 1, "dropped", 2)), envelope("d", fields("a", 1)))
                .flush();

        assertThat(sink.versions(CHANGES)).containsExactly("1", "2");
    }

    @Test
    void aDeleteThatShowsANewColumnKeepsIt() {
        SchemaAndValue key = fields("id", 1);
        TestSink sink = new TestSink(dir)
                .putKeyed(key, envelope("c", fields("id", 1, "a", 2)))
                .putKeyed(key, envelope("d", fields("id", 1, "a", 2, "added", 3)))
                .flush();

        assertThat(sink.rows(CHANGES).get(1).get("added").asInt()).isEqualTo(3);
    }

    @Test
    void aRowWhoseKeyIsNotItsColumnsValueWarnsThatDeletesWouldMiss() {
        TestSink sink = new TestSink(dir, FLAT, "table.primary.key=id");

        assertThat(LoggedWarnings.during(() -> sink.putKeyed(bytes("7"), fields("id", 7))
                        .putKeyed(text("7"), schemaless("{'id':7}"))
                        .putKeyed(schemaless("{'id':7}"), fields("id", "7"))))
                .isEmpty();
        assertThat(LoggedWarnings.during(() ->
                        sink.putKeyed(text("user-7"), fields("id", "7")).putKeyed(text("user-8"), fields("id", "8"))))
                .singleElement()
                .asString()
                .contains("orders", " id", "miss")
                .doesNotContain("user-7");
        assertThat(sink.flush().rows(CHANGES)).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void aKeyThatLacksAColumnOfTheTablesKeyIsABadRecord(boolean schemaless, boolean restart) {
        SchemaAndValue row = schemaless ? schemaless("{'a':1,'b':'x','n':5}") : fields("a", 1, "b", "x", "n", 5);
        TestSink sink = new TestSink(dir, FLAT).putKeyed(fields("a", 1, "b", "x"), row);
        if (restart) {
            sink.flush();
            sink = new TestSink(dir, FLAT).seek(1);
        }
        sink.putKeyed(fields("a", 1), NULL)
                .putKeyed(schemaless("{'n':5}"), NULL)
                .putKeyed(schemaless("{'b':'x'}"), schemaless("{'__deleted':'true'}"))
                .putKeyed(schemaless("{'b':'x','a':1}"), NULL)
                .flush();

        assertThat(sink.show(CHANGES, "change_oper", "a", "b")).containsExactly("U 1 x", "D 1 x");
        assertThat(sink.versions(CHANGES)).containsOnly("1");
        assertThat(sink.deadLetters).hasSize(3).allMatch(letter -> letter.contains("the key [a, b]"));
    }

    @Test
    void aDeleteMayHaveAKeyThatTheTableHadBefore() {
        new TestSink(dir, FLAT)
                .putKeyed(fields("a", 1), fields("a", 1, "b", "x"))
                .putKeyed(fields("a", 2, "b", "y"), fields("a", 2, "b", "y"))
                .flush();
        TestSink sink =
                new TestSink(dir, FLAT).seek(2).putKeyed(fields("a", 1), NULL).flush();

        assertThat(sink.show(CHANGES, "change_oper", "a")).containsExactly("U 1", "U 2", "D 1");
    }

    @Test
    void anEnvelopeWhoseRowHasNoColumnIsABadRecord() {
        TestSink sink = new TestSink(dir).put(schemaless("{'op':'u','after':{},'source':{'table':'orders'}}"));

        assertThat(sink.deadLetters).singleElement().asString().contains("after", "no record of columns");
    }
}
