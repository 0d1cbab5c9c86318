package dev.landfall.stage.schema;

import static dev.landfall.sink.Data.fields;
import static dev.landfall.sink.Data.quotes;
import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns that no one schema gives: they widen, wherever batches are cut. */
class WideningTest {
    private static final String CHANGES = "orders__ct";
    private static final long BEYOND_DOUBLE = 9_007_199_254_740_993L;

    @TempDir
    Path dir;

    private static void document(TestSink sink, int id, String op, Object... namesAndValues) {
        Object[] all = Stream.concat(Stream.of("_id", id, "__op", op), Arrays.stream(namesAndValues))
                .toArray();
        sink.putKeyed(fields("id", id), fields(all));
    }

    @Test
    void documentsWithTheirOwnSchemasShareAFileAndKeepTheirTypes() {
        TestSink sink = new TestSink(dir);
        document(sink, 0, "r", "n", 1, "at", new Date(1), "never", null);
        for (int id = 1; id <= 100; id += 4) {
            document(sink, id, "c", "at", null, "n", 1L << 40, "to", fields("city", "Oslo"));
            document(sink, id + 1, "u", "n", 0.5, "any", true);
            document(sink, id + 2, "c", "to", fields("zip", 1), "any", new Date(0));
            sink.putKeyed(fields("id", id), fields("__op", "d"));
        }
        sink.flush();

        assertThat(sink.versions(TOPIC)).containsExactly("1");
        assertThat(sink.versions(CHANGES)).containsExactly("1");
        assertThat(sink.columns(TOPIC)).containsExactly("_id INT4", "n REAL8", "at DATETIME", "to CLOB", "any STRING");
        assertThat(sink.show(TOPIC, "n", "at")).containsExactly("1.0 1970-01-01 00:00:00.001000");
        assertThat(sink.show(CHANGES, "change_oper", "_id", "n", "to", "any").subList(0, 4))
                .containsExactly(
                        quotes("I 1 1099511627776 {'city':'Oslo'} null"),
                        "U 2 0.5 null true",
                        quotes("I 3 null {'zip':1} 1970-01-01 00:00:00.000000"),
                        "D 1 null null null");
    }

    @Test
    void onlyAWideningRaisesTheVersionOfDocuments() {
        for (int id = 0; id < 6; id++) {
            TestSink sink = new TestSink(dir).seek(id);
            document(sink, id, "c", id % 2 == 0 ? "a" : "b", id == 4 ? (Object) BEYOND_DOUBLE : (Object) 1);
            sink.flush();
        }
        TestSink sink = new TestSink(dir).seek(6);
        document(sink, 6, "c", "a", 0.5);

        assertThat(sink.flush().versions(CHANGES)).containsExactly("1", "2", "2", "2", "3", "3", "4");
        assertThat(sink.columns(CHANGES)).endsWith("_id INT4", "a STRING", "b INT4");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 500})
    void anyFlatStreamThatKeepsSwitchingItsSchemaWidens(int recordsInBatch) {
        TestSink sink = new TestSink(dir, "input=debezium_flat");
        int records = Math.max(40, 2 * recordsInBatch);
        for (int id = 1; id <= records; id++) {
            sink.putKeyed(fields("id", id), fields("id", id, "c" + id % 3, id));
            if (id % recordsInBatch == 0) {
                sink.flush();
            }
        }

        assertThat(Set.copyOf(sink.versions(CHANGES)).size()).isLessThanOrEqualTo(recordsInBatch == 1 ? 15 : 1);
        assertThat(sink.dataFiles(CHANGES)).hasSize(records / recordsInBatch);
        assertThat(sink.rows(CHANGES))
                .hasSize(records)
                .allMatch(row -> row.get("c" + row.get("id").asInt() % 3).equals(row.get("id")));
    }

    @Test
    void aFlatStreamsDdlStillMakesVersions() {
        TestSink sink = new TestSink(dir, "input=debezium_flat");
        for (String name : List.of("a", "b", "a", "c")) {
            sink.putKeyed(fields("id", 1), fields("id", 1, name, 1));
        }

        assertThat(sink.flush().versions(CHANGES)).containsExactly("1", "2", "3", "4");
    }

    @ParameterizedTest
    @CsvSource({"9007199254740993,0.5,STRING", "0.5,-9007199254740993,STRING", "9007199254740992,0.5,REAL8"})
    void aNumberThatADoubleCannotHoldIsRememberedAcrossBatches(String first, String second, String type) {
        new TestSink(dir)
                .put(schemaless("{'v':" + first + "}"))
                .flush()
                .put(schemaless("{'v':1}"))
                .flush();
        TestSink sink = new TestSink(dir)
                .seek(2)
                .put(schemaless("{'v':" + second + "}"))
                .flush();

        assertThat(sink.columns(TOPIC)).containsExactly("v " + type);
    }
}
