package dev.landfall.input.state;

import static dev.landfall.sink.Data.fields;
import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.apache.kafka.connect.data.SchemaAndValue.NULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A tombstone has a key and nothing else. These are the rules that give it its table. */
class TombstoneTablesTest {
    private static final String FLAT = "input=debezium_flat";
    private static final String ROUTE = "__dbz__physicalTableIdentifier";

    @TempDir
    Path dir;

    private static SchemaAndValue key(int id) {
        return fields("id", id);
    }

    private static SchemaAndValue row(String table, String op, int id) {
        return fields("id", id, "__op", op, "__table", table);
    }

    private static List<String> deletes(TestSink sink) {
        return sink.tree().stream()
                .map(file -> file.substring(0, file.indexOf('/')))
                .distinct()
                .flatMap(folder -> sink.show(folder, "change_oper", "id").stream()
                        .filter(row -> row.startsWith("D"))
                        .map(row -> folder + row.substring(1)))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"auto,0", "auto,1", "debezium_flat,0", "debezium_flat,1"})
    void onATopicOfSeveralTablesItIsRefused(String input, int partitionOfOther) {
        TestSink sink = new TestSink(dir, "input=" + input)
                .put(TOPIC, 0, key(5), row("sales", "c", 5))
                .put(TOPIC, partitionOfOther, key(6), row("items", "c", 6))
                .put(TOPIC, 0, key(5), NULL)
                .flush();
        TestSink restarted = new TestSink(dir, "input=" + input)
                .seek(9)
                .putKeyed(key(6), NULL)
                .flush();

        assertThat(deletes(sink)).isEmpty();
        assertThat(List.of(sink, restarted))
                .allSatisfy(each -> assertThat(each.deadLetters)
                        .singleElement()
                        .asString()
                        .contains("sales", "items", "delete.tombstone.handling.mode=rewrite"));
    }

    @Test
    void tablesThatShareTheirTargetLeaveNoDoubt() {
        TestSink sink = new TestSink(dir, "table.name=all")
                .putKeyed(key(5), row("sales", "c", 5))
                .putKeyed(key(6), row("items", "c", 6))
                .putKeyed(key(5), NULL)
                .flush();

        assertThat(deletes(sink)).containsExactly("all__ct 5");
    }

    @Test
    void oneThatLandedBeforeASecondTableShowedIsARepeatOnAReplay() {
        new TestSink(dir)
                .putKeyed(key(5), row("sales", "c", 5))
                .putKeyed(key(5), NULL)
                .flush()
                .put(TOPIC, 1, key(6), row("items", "c", 6))
                .flush();
        TestSink replay = new TestSink(dir)
                .put(TOPIC, 1, key(6), row("items", "c", 6))
                .putKeyed(key(5), row("sales", "c", 5))
                .putKeyed(key(5), NULL)
                .flush();

        assertThat(deletes(replay)).containsExactly("sales__ct 5");
        assertThat(replay.deadLetters).isEmpty();
    }

    @Test
    void whatACancelledTaskChoseAfterLosingARecordIsNotRepeated() {
        TestSink cancelled =
                new TestSink(dir).putKeyed(key(1), row("sales", "c", 1)).flush();
        cancelled.task.put(List.of(
                TestSink.record(TOPIC, 0, 2, 2L, key(5), NULL),
                TestSink.record(TOPIC, 0, 3, 3L, key(6), row("items", "c", 6))));
        cancelled.runJobs();
        cancelled.close();

        TestSink next = new TestSink(dir)
                .seek(1)
                .putKeyed(key(5), row("items", "c", 5))
                .putKeyed(key(5), NULL)
                .flush();

        assertThat(deletes(next)).isEmpty();
        assertThat(next.deadLetters).hasSize(1);
    }

    @Test
    void itFollowsItsRowInNameOrderThoughTheRowsNowNameTheirDatabase() {
        new TestSink(dir).putKeyed(key(1), row("sales", "c", 1)).flush();
        TestSink sink = new TestSink(dir).seek(1);
        for (String column : List.of("a", "b", "a")) {
            sink.putKeyed(key(5), fields("id", 5, column, 1, "__op", "u", "__table", "sales", "__db", "shop"))
                    .putKeyed(key(6), NULL);
        }

        assertThat(sink.flush().show("sales__ct", "change_oper")).containsExactly("I", "U", "D", "U", "D", "U", "D");
    }

    @Test
    void oneBeforeAnyRowKeepsItsTableOnAReplay() {
        TestSink sink = new TestSink(dir, FLAT)
                .putKeyed(key(4), NULL)
                .put(TOPIC, 1, key(6), row("sales", "c", 6))
                .flush();
        for (int replay = 0; replay < 2; replay++) {
            sink = new TestSink(dir, FLAT)
                    .putKeyed(key(4), NULL)
                    .putKeyed(key(5), row("sales", "c", 5))
                    .putKeyed(key(5), NULL)
                    .flush();
        }

        assertThat(deletes(sink)).containsExactly("orders__ct 4", "sales__ct 5");
    }

    @Test
    void twoTasksThatEachSawOneTableDoNotEachTakeItForTheirs() {
        TestSink first = new TestSink(dir).put(TOPIC, 1, key(1), row("sales", "c", 1));
        TestSink second = new TestSink(dir).put(TOPIC, 2, key(2), row("items", "c", 2));

        first.putKeyed(key(5), NULL).flush();
        second.putKeyed(key(5), NULL).flush();

        assertThat(deletes(first)).containsExactly("sales__ct 5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneRightAfterItsDeleteIsLeftOutEvenIfARestartFallsBetween(boolean restart) {
        TestSink sink = new TestSink(dir)
                .putKeyed(key(5), row("sales", "c", 5))
                .put(TOPIC, 1, key(5), row("items", "c", 5))
                .putKeyed(key(5), row("sales", "d", 5))
                .put(TOPIC, 1, key(6), row("items", "c", 6))
                .flush();
        if (restart) {
            assertThat(sink.committable()).isEqualTo(1);
            assertThat(sink.work().committable()).isEqualTo(2);
            sink = new TestSink(dir).seek(2);
        }
        sink.putKeyed(key(5), NULL).flush();

        assertThat(deletes(sink)).containsExactly("sales__ct 5");
        assertThat(sink.deadLetters).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "debezium_flat"})
    void afterARebalanceItWaitsForWhatOtherTasksStored(String input) {
        TestSink idle = new TestSink(dir, "input=" + input);
        new TestSink(dir).putKeyed(key(5), row("sales", "c", 5)).flush();

        idle.open(0).seek(1).putKeyed(key(5), NULL).putKeyed(key(5), row("sales", "c", 5));
        assertThat(idle.paused).isNotEmpty();

        assertThat(idle.flush().show("sales__ct", "change_oper")).containsExactly("I", "D", "I");
        assertThat(deletes(idle)).containsExactly("sales__ct 5");
        assertThat(idle.paused).isEmpty();
    }

    @Test
    void anEnvelopesTombstoneIsNoDeleteOfAnotherPartitionsFlatTable() {
        TestSink sink = new TestSink(dir)
                .putKeyed(key(5), schemaless("{'op':'d','before':{'id':5},'source':{'table':'old'}}"))
                .put(TOPIC, 1, key(6), row("items", "c", 6))
                .putKeyed(key(5), NULL)
                .flush();

        assertThat(deletes(sink)).containsExactly("old__ct 5");
    }

    @ParameterizedTest
    @CsvSource({"shop.s1.sales, shop.s2.sales", "one, two"})
    void aRoutedKeyNamesItsTableAcrossARestart(String first, String second) {
        String[] settings = {"table.schema=${db}"};
        new TestSink(dir, settings)
                .putKeyed(fields("id", 1, ROUTE, first), fields("id", 1, "__op", "c", "__db", "s1", "__table", "sales"))
                .putKeyed(
                        fields("id", 1, ROUTE, second), fields("id", 1, "__op", "c", "__db", "s2", "__table", "sales"))
                .flush();
        TestSink sink = new TestSink(dir, settings)
                .seek(2)
                .putKeyed(fields("id", 1, ROUTE, second), NULL)
                .putKeyed(fields("id", 2, ROUTE, first), NULL)
                .flush();

        assertThat(deletes(sink)).containsExactly("s1.sales__ct 2", "s2.sales__ct 1");
    }

    @Test
    void aRoutedKeyOfAnotherServerIsNotGuessed() {
        TestSink sink = new TestSink(dir, "table.schema=${db}")
                .putKeyed(
                        fields("id", 1, ROUTE, "east.public.sales"),
                        fields("id", 1, "__op", "c", "__db", "east", "__schema", "public", "__table", "sales"))
                .putKeyed(fields("id", 1, ROUTE, "west.public.sales"), NULL)
                .flush();

        assertThat(deletes(sink)).isEmpty();
        assertThat(sink.deadLetters).singleElement().asString().contains("west.public.sales");
    }

    /** Two tasks read one partition, and compaction takes its first row away between their fetches. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTombstoneLandsOnceThoughOnlyOneOfTwoTasksSawTheRowBeforeIt(boolean sawRowFirst) {
        TestSink sawRow = new TestSink(dir, "input=debezium_flat")
                .putKeyed(fields("id", 0), NULL)
                .work();
        TestSink missedRow = new TestSink(dir, "input=debezium_flat")
                .putKeyed(fields("id", 0), NULL)
                .work();
        Runnable readWithRow = () -> sawRow.putKeyed(fields("id", 1), fields("id", 1, "__table", "pets"))
                .putKeyed(fields("id", 2), NULL)
                .work()
                .flush();
        Runnable readWithoutRow =
                () -> missedRow.seek(2).putKeyed(fields("id", 2), NULL).work().flush();

        if (sawRowFirst) {
            readWithRow.run();
            assertThatThrownBy(readWithoutRow::run).hasMessageContainingAll("orders-0", "Restart the task");
            new TestSink(dir, "input=debezium_flat")
                    .seek(2)
                    .putKeyed(fields("id", 2), NULL)
                    .work()
                    .flush();
        } else {
            readWithoutRow.run();
            readWithRow.run();
        }

        assertThat(sawRow.show("pets__ct", "change_oper", "id"))
                .isEqualTo(sawRowFirst ? List.of("U 1", "D 2") : List.of("U 1"));
        assertThat(sawRow.show("orders__ct", "change_oper", "id"))
                .isEqualTo(sawRowFirst ? List.of("D 0") : List.of("D 0", "D 2"));
    }
}
