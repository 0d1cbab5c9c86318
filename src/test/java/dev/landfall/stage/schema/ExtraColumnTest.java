package dev.landfall.stage.schema;

import static dev.landfall.sink.Data.quotes;
import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.Data.text;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.sink.TestSink;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tables with more keys than {@code input.max.columns}. */
class ExtraColumnTest {
    @TempDir
    Path dir;

    private static SchemaAndValue keys(String prefix, int count, String value) {
        return text(IntStream.range(0, count)
                .mapToObj(key -> "\"" + prefix + key + "\":" + value)
                .collect(Collectors.joining(",", "{", "}")));
    }

    private TestSink sink(String... settings) {
        return new TestSink(
                dir,
                Stream.concat(Stream.of("input.parse.json=true"), Stream.of(settings))
                        .toArray(String[]::new));
    }

    private static SchemaAndValue json(String singleQuoted) {
        return text(quotes(singleQuoted));
    }

    @Test
    void keysThatAreOnlyEverNullDoNotCount() {
        TestSink sink = sink().put(keys("a", 9_999, "null"), keys("b", 9_999, "null"));
        IntStream.range(0, 200).forEach(id -> sink.put(json("{'id':" + id + ",'note':'n'}")));

        assertThat(sink.flush().columns(TOPIC)).containsExactly("id INT8", "note STRING");
        assertThat(sink.rows(TOPIC)).hasSize(202);
        assertThat(sink.deadLetters).isEmpty();
    }

    @Test
    void aKeyKeepsThePlaceWhereItWasFirstNull() {
        assertThat(sink().put(json("{'a':null,'b':1}"), json("{'a':2}")).flush().columns(TOPIC))
                .containsExactly("a INT8", "b INT8");
    }

    @Test
    void furtherKeysLandAsJsonWithEveryDigitAndAcrossRestarts() {
        sink("input.max.columns=2")
                .put(
                        json("{'a':1,'b':2}"),
                        json(
                                "{'c':1.50,'a':3,'n':null,'d':{'e':['\\u0001']},'f':123456789012345678901234567890.5,'g':true}"))
                .flush();
        TestSink sink = sink("input.max.columns=2")
                .seek(2)
                .put(json("{'c':'x','landfall__extra':7}"))
                .flush();

        assertThat(sink.columns(TOPIC)).containsExactly("a INT8", "b INT8", "landfall__extra CLOB");
        assertThat(sink.lines(TOPIC))
                .containsExactly(
                        quotes("{'a':1,'b':2,'landfall__extra':null}"),
                        quotes(
                                "{'a':3,'b':null,'landfall__extra':{'c':1.50,'d':{'e':['\\u0001']},'f':123456789012345678901234567890.5,'g':true}}"),
                        quotes("{'a':null,'b':null,'landfall__extra':{'c':'x','landfall__extra':7}}"));
        assertThat(sink.versions(TOPIC)).containsExactly("1", "1");
    }

    @Test
    void theDefaultIsTenThousandAlsoWithinOneRecord() {
        TestSink sink = sink().put(keys("k", 10_002, "1")).flush();

        assertThat(sink.columns(TOPIC)).hasSize(10_001);
        assertThat(sink.show(TOPIC, "k9999", "landfall__extra")).containsExactly(quotes("1 {'k10000':1,'k10001':1}"));
    }

    @Test
    void longNamesFillATableSooner() {
        TestSink sink = sink().put(keys("k".repeat(40_000), 51, "1")).flush();

        assertThat(sink.columns(TOPIC)).hasSize(50);
        assertThat(sink.rows(TOPIC).get(0).get("landfall__extra")).hasSize(2);
    }

    @Test
    void aChangedLimitTakesNoColumnAway() {
        sink("input.max.columns=2").put(json("{'a':1,'b':2,'c':3}")).flush();
        sink("input.max.columns=1").seek(1).put(json("{'b':4,'c':5}")).flush();
        TestSink sink =
                sink("input.max.columns=3").seek(2).put(json("{'c':6,'d':7}")).flush();

        assertThat(sink.lines(TOPIC).subList(1, 3))
                .containsExactly(
                        quotes("{'a':null,'b':4,'landfall__extra':{'c':5}}"),
                        quotes("{'a':null,'b':null,'landfall__extra':{'d':7},'c':6}"));
    }

    @Test
    void untilItIsNeededTheNameIsAnyOthers() {
        TestSink sink = sink("input.max.columns=2")
                .put(json("{'a':1,'landfall__extra':2}"))
                .flush();
        assertThat(sink.columns(TOPIC)).containsExactly("a INT8", "landfall__extra INT8");

        sink.put(json("{'landfall__extra':3,'b':4}")).flush();
        assertThat(sink.show(TOPIC, "landfall__extra")).containsExactly("2", quotes("{'landfall__extra':3,'b':4}"));
    }

    @Test
    void aChangeKeepsItsKeyInAColumn() {
        TestSink sink = new TestSink(dir, "input.max.columns=1", "input=debezium_flat")
                .putKeyed(schemaless("{'id':1}"), schemaless("{'a':'x','b':'y','id':1}"))
                .putKeyed(schemaless("{'id':1}"), SchemaAndValue.NULL)
                .flush();

        assertThat(sink.key(TOPIC + "__ct")).containsExactly("id");
        assertThat(sink.show(TOPIC + "__ct", "id", "a", "landfall__extra"))
                .containsExactly(quotes("1 x {'b':'y'}"), "1 null null");
    }

    @Test
    void aRecordWithTooManyKeysIsABadRecord() {
        assertThat(sink().put(keys("k", 100_001, "1")).deadLetters)
                .singleElement()
                .asString()
                .contains("more than 100000 top-level keys");
    }
}
