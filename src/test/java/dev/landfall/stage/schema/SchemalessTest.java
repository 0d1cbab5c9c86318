package dev.landfall.stage.schema;

import static dev.landfall.sink.Data.quotes;
import static dev.landfall.sink.Data.schemaless;
import static dev.landfall.sink.Data.text;
import static dev.landfall.sink.TestSink.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.sink.Data;
import dev.landfall.sink.TestSink;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemalessTest {
    @TempDir
    Path dir;

    private static SchemaAndValue bytes(byte[] bytes) {
        return new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, bytes);
    }

    @Test
    void inferredColumnsReachParquetAndCsv() {
        SchemaAndValue value = text(quotes("{'id':1,'ok':true,'sum':2.5,'tags':['a',{'b':null}]}"));
        TestSink parquet = new TestSink(dir.resolve("p"), "format=parquet", "input.parse.json=true")
                .put(value)
                .flush();
        TestSink csv = new TestSink(dir.resolve("c"), "format=csv", "input.parse.json=true")
                .put(value)
                .flush();

        assertThat(parquet.columns(TOPIC)).containsExactly("id INT8", "ok BOOLEAN", "sum REAL8", "tags CLOB");
        assertThat(Data.query("SELECT typeof(id), typeof(ok), * FROM '"
                        + parquet.dataFiles(TOPIC).get(0) + "'"))
                .containsExactly(List.of("BIGINT", "BOOLEAN", "1", "true", "2.5", quotes("['a',{'b':null}]")));
        assertThat(csv.lines(TOPIC)).containsExactly("id,ok,sum,tags", quotes("1,true,2.5,'[''a'',{''b'':null}]'"));
    }

    @Test
    void aBatchIsWrittenWithItsWidestStructure() {
        TestSink sink = new TestSink(dir)
                .put(schemaless("{'n':1}"), schemaless("{'n':2.5}"), schemaless("{'n':[3]}"))
                .flush();

        assertThat(sink.columns(TOPIC)).containsExactly("n STRING");
        assertThat(sink.lines(TOPIC))
                .containsExactly(quotes("{'n':'1'}"), quotes("{'n':'2.5'}"), quotes("{'n':'[3]'}"));
    }

    @Test
    void columnsOnlyWidenAndSurviveRestarts() {
        List<String> values = List.of("1", "2.5", "4", "[3]", "5");
        for (int offset = 0; offset < values.size(); offset++) {
            new TestSink(dir)
                    .seek(offset)
                    .put(schemaless("{'n':" + values.get(offset) + "}"))
                    .flush()
                    .close();
        }
        TestSink sink = new TestSink(dir);

        assertThat(sink.dfmValues(TOPIC, "/dataInfo/columns/0/type"))
                .containsExactly("INT8", "REAL8", "REAL8", "STRING", "STRING");
        assertThat(sink.dfmValues(TOPIC, "/dataInfo/tableVersion")).containsExactly("1", "2", "2", "3", "3");
    }

    @Test
    void varyingKeysMakeOneFile() {
        TestSink sink = new TestSink(dir)
                .put(schemaless("{'a':null,'b':[],'z':null}"), schemaless("{'a':5,'c':1}"))
                .flush();

        assertThat(sink.dataFiles(TOPIC)).hasSize(1);
        assertThat(sink.lines(TOPIC))
                .containsExactly(quotes("{'a':null,'b':[],'c':null}"), quotes("{'a':5,'b':null,'c':1}"));
    }

    @Test
    void recordsWithNoValueYetAreStillRows() {
        TestSink sink = new TestSink(dir, "format=parquet")
                .put(schemaless("{}"), schemaless("{'a':null}"))
                .flush();

        assertThat(Data.query("SELECT count(*) FROM '" + sink.dataFiles(TOPIC).get(0) + "'"))
                .containsExactly(List.of("2"));
        assertThat(sink.put(schemaless("{'a':1}")).flush().columns(TOPIC)).containsExactly("a INT8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            987654321.123456789  | 0.1   | {'n':'987654321.123456789'}{'n':'0.1'}
            9007199254740993     | 0.5   | {'n':'9007199254740993'}{'n':'0.5'}
            9007199254740992     | 0.50  | {'n':9.007199254740992E15}{'n':0.5}
            18446744073709551617 | 1     | {'n':'18446744073709551617'}{'n':'1'}
            1e400                | true  | {'n':'1e400'}{'n':'true'}
            [1.10,1e400]         | {}    | {'n':[1.10,1e400]}{'n':{}}
            """)
    void parsingKeepsEveryDigit(String first, String second, String expected) {
        TestSink sink = new TestSink(dir, "input.parse.json=true")
                .put(text("{\"n\":" + first + "}"), text("{\"n\":" + second + "}"));

        assertThat(String.join("", sink.flush().lines(TOPIC))).isEqualTo(quotes(expected));
    }

    @Test
    void aDoubleFromJsonConverterLandsAsItCame() {
        assertThat(new TestSink(dir)
                        .put(schemaless("{'sum':987654321.123456789}"))
                        .flush()
                        .rows(TOPIC)
                        .get(0)
                        .get("sum")
                        .asDouble())
                .isEqualTo(987654321.123456789);
    }

    @Test
    void textAndBytesAreOneColumnUnlessParsed() {
        String json = "{\"a\":1}";
        String marked = (char) 0xfeff + json + "\r\n";
        TestSink plain = new TestSink(dir.resolve("a"))
                .put(text(json), bytes(new byte[] {1}))
                .flush();
        TestSink parsing = new TestSink(dir.resolve("b"), "input.parse.json=true")
                .put(text(json), text(marked), bytes(marked.getBytes(StandardCharsets.UTF_8)))
                .put(
                        bytes(marked.getBytes(StandardCharsets.UTF_16LE)),
                        bytes(marked.getBytes(StandardCharsets.UTF_16BE)))
                .flush();

        assertThat(plain.lines(TOPIC)).containsExactly(quotes("{'value':'{\\'a\\':1}'}"), quotes("{'value':'01'}"));
        assertThat(parsing.lines(TOPIC)).hasSize(5).containsOnly(json);
    }

    @Test
    void badJsonIsRefusedWithoutQuotingIt() {
        TestSink sink = new TestSink(dir, "input.parse.json=true")
                .put(text("{\"card\": secret}"), text("{\"a\":1} secret"), text("{\"a\":\"secret\",\"a\":2}"))
                .put(text("[".repeat(5000)), text(" "), bytes(new byte[] {'"', -1, '"'}), text("[1,"))
                .flush();

        assertThat(sink.tree()).isEmpty();
        assertThat(sink.deadLetters)
                .noneMatch(letter -> letter.contains("secret"))
                .zipSatisfy(
                        List.of(
                                "malformed at line 1, column",
                                "line 1, column",
                                "key \"a\" twice",
                                "1000 levels",
                                "it is empty",
                                "not UTF-8",
                                "malformed"),
                        (letter, reason) -> assertThat(letter).contains(reason));
    }
}
