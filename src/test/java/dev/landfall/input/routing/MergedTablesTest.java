package dev.landfall.input.routing;

import static dev.landfall.sink.Data.fields;
import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.Data.text;
import static org.apache.kafka.connect.data.SchemaAndValue.NULL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.sink.LoggedWarnings;
import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Source tables that share a target keep their rows apart. */
class MergedTablesTest {
    private static final String ROUTE = "__dbz__physicalTableIdentifier";

    @TempDir
    Path dir;

    private static SchemaAndValue routed(String shard) {
        return fields("id", 1, ROUTE, "shop." + shard + ".orders");
    }

    private static SchemaAndValue envelope(String shard, String op) {
        SchemaAndValue row = fields("id", 1, "n", 2);
        SchemaAndValue none = new SchemaAndValue(row.schema(), null);
        return fields(
                "before",
                op.equals("d") ? row : none,
                "after",
                op.matches("[rcu]") ? row : none,
                "source",
                fields("connector", "mysql", "name", "shop", "db", shard, "table", "orders"),
                "op",
                op);
    }

    @ParameterizedTest
    @ValueSource(strings = {"table.schema=all", "table.renames=s1.orders=all.orders,s2.orders=all.orders"})
    void theRoutersIdentifierIsAColumnAndPartOfTheKey(String setting) {
        TestSink sink = new TestSink(dir, setting);

        assertThat(LoggedWarnings.during(() -> sink.putKeyed(routed("s1"), envelope("s1", "r"))
                        .putKeyed(routed("s2"), envelope("s2", "c"))
                        .putKeyed(routed("s1"), envelope("s1", "d"))
                        .flush()))
                .isEmpty();
        assertThat(sink.show("all.orders", "id", ROUTE)).containsExactly("1 shop.s1.orders");
        assertThat(sink.show("all.orders__ct", "change_oper", "change_mask", ROUTE))
                .containsExactly("I 0380 shop.s2.orders", "D 0280 shop.s1.orders");
        assertThat(sink.key("all.orders")).containsExactly("id", ROUTE);

        assertThat(LoggedWarnings.during(() -> sink.put(envelope("s1", "t")).flush()))
                .singleElement()
                .asString()
                .contains("truncate", "s1.orders");
        assertThat(sink.versions("all.orders__ct")).containsOnly("1");
    }

    @Test
    void aFlatTopicOfShardsIsMergedTheSameWay() {
        TestSink sink = new TestSink(dir)
                .putKeyed(routed("s1"), schemaless("{'id':1,'__op':'c'}"))
                .putKeyed(routed("s2"), schemaless("{'id':1,'__op':'d'}"))
                .putKeyed(routed("s1"), NULL)
                .flush();

        assertThat(sink.show("orders__ct", "change_oper", ROUTE))
                .containsExactly("I shop.s1.orders", "D shop.s2.orders", "D shop.s1.orders");
        assertThat(sink.key("orders__ct")).containsExactly("id", ROUTE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"format=json", "table.schema=${db}", "table.schema=${schema}"})
    void tablesThatComeApartAgainDoWithoutIt(String setting) {
        TestSink sink = new TestSink(dir, setting)
                .putKeyed(routed("s1"), envelope("s1", "r"))
                .flush();

        assertThat(sink.columns("s1.orders")).containsExactly("id INT4", "n INT4");
    }

    @Test
    void theTopicCanBePartOfTheKey() {
        TestSink sink = new TestSink(dir, "input=debezium_flat", "table.name=all", "table.primary.key=id+kafka__topic");

        assertThat(LoggedWarnings.during(() -> sink.put("east", 0, text("a"), fields("id", "a"))
                        .put("west", 0, text("a"), fields("id", "a"))
                        .put("east", 0, text("a"), NULL)
                        .flush()))
                .isEmpty();
        assertThat(sink.show("all__ct", "change_oper", "id", "kafka__topic"))
                .containsExactly("U a east", "U a west", "D a east");
        assertThat(sink.key("all__ct")).containsExactly("id", "kafka__topic");
        assertThat(sink.versions("all__ct")).containsExactly("1");
    }

    @Test
    void aMergeWhoseKeyCannotTellItsSourcesApartWarnsOnceEvenAcrossTasks() {
        new TestSink(dir, "table.schema=all")
                .putKeyed(fields("id", 1), envelope("s1", "c"))
                .flush();
        TestSink other = new TestSink(dir, "table.schema=all").seek(1);

        assertThat(LoggedWarnings.during(() -> other.putKeyed(fields("id", 1), envelope("s2", "c"))
                        .flush()
                        .putKeyed(fields("id", 1), envelope("s1", "u"))
                        .flush()))
                .singleElement()
                .asString()
                .contains("all.orders", "s1.orders", "s2.orders", "table.primary.key", "kafka__topic");
    }

    @Test
    void flatShardsThatNameOnlyTheirTableWarnUntilTheKeyIsSet() {
        SchemaAndValue row = fields("id", 1, "__op", "c", "__table", "sales");
        TestSink unset = new TestSink(dir.resolve("a"));
        TestSink set = new TestSink(dir.resolve("b"), "table.primary.key=id+" + ROUTE);

        assertThat(LoggedWarnings.during(() -> List.of(unset, set)
                        .forEach(sink -> sink.putKeyed(routed("s1"), row)
                                .putKeyed(routed("s2"), row)
                                .flush())))
                .singleElement()
                .asString()
                .contains(ROUTE);
        assertThat(set.key("sales__ct")).containsExactly("id", ROUTE);
    }

    @ParameterizedTest
    @CsvSource({"shard,false", "shard,true", "__dbz__sourceIdentifier,false", "__dbz__sourceIdentifier,true"})
    void aRoutersFieldOfAnotherNameIsAColumnAndPartOfTheKeyToo(String field, boolean configured) {
        String setting = configured ? "table.primary.key=id+" + field : "format=json";
        TestSink sink = new TestSink(dir, "table.schema=all", "changes.before.image=true", setting)
                .putKeyed(fields("id", 1, field, "s1"), envelope("s1", "c"))
                .putKeyed(fields("id", 1, field, "s2"), envelope("s2", "u"))
                .putKeyed(fields("id", 1, field, "s1"), envelope("s1", "d"))
                .put(envelope("s1", "t"))
                .flush();

        assertThat(sink.show("all.orders__ct", "change_oper", "id", field))
                .containsExactly("I 1 s1", "U 1 s2", "D 1 s1", "T null null");
        assertThat(sink.key("all.orders__ct")).containsExactly("id", field);
        assertThat(sink.versions("all.orders__ct")).containsOnly("1");
    }

    @Test
    void aTableThatLandsWithNoKeyBecauseItsRowsLackAFieldOfItWarns() {
        TestSink sink = new TestSink(dir);

        assertThat(LoggedWarnings.during(() -> sink.putKeyed(fields("id", 1, "shard", "s1"), envelope("s1", "c"))
                        .putKeyed(fields("id", 1, "shard", "s1"), envelope("s1", "u"))))
                .singleElement()
                .asString()
                .contains("s1.orders", "shard", "table.primary.key");
    }

    @Test
    void aFlatShardThatHasNotHadADdlKeepsItsVersion() {
        SchemaAndValue narrow = fields("id", 1, "__op", "u");
        TestSink sink = new TestSink(dir)
                .putKeyed(routed("s1"), narrow)
                .putKeyed(routed("s2"), narrow)
                .flush()
                .putKeyed(routed("s1"), fields("id", 1, "price", 2, "__op", "u"))
                .flush()
                .putKeyed(routed("s2"), narrow)
                .flush()
                .putKeyed(routed("s1"), narrow)
                .flush();

        assertThat(sink.versions("orders__ct")).containsExactly("1", "2", "1", "3");
    }
}
