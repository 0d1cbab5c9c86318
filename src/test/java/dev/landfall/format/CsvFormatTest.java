package dev.landfall.format;

import static dev.landfall.sink.Data.fields;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.landfall.sink.TestSink;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Date;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** "CSV and JSON" in docs/files.md, and the {@code csv.*} keys of docs/sink-settings.md. */
class CsvFormatTest {
    private static final String DEFAULTS = "csv.header=names";

    @TempDir
    Path lake;

    @ParameterizedTest(name = "{1} with {0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            csv.header=names        | plain                  | "plain"
            csv.header=names        | 12                     | "12"
            csv.header=names        | ``                     | ""
            csv.header=names        |                        | ``
            csv.header=names        | ` a, b `               | " a, b "
            csv.header=names        | say "hi"               | "say ""hi""\"
            csv.header=names        | a long text with one " | "a long text with one ""\"
            csv.header=names        | a\\b                   | "a\\b"
            csv.header=names        | é 日本                 | "é 日本"
            csv.header=names        | =1+1                   | "=1+1"
            csv.null.value=NULL     |                        | NULL
            csv.null.value=NULL     | NULL                   | "NULL"
            csv.escape.char=\\      | old, "rare", Chevrolet | "old, \\"rare\\", Chevrolet"
            csv.escape.char=\\      | ends in \\             | "ends in \\\\"
            csv.quote.char='        | it's "so"              | 'it''s "so"'
            csv.guard.formulas=true | =1+1                   | "'=1+1"
            csv.guard.formulas=true | +1                     | "'+1"
            csv.guard.formulas=true | -1                     | "'-1"
            csv.guard.formulas=true | @SUM(A1)               | "'@SUM(A1)"
            csv.guard.formulas=true | 1=1                    | "1=1"
            csv.guard.formulas=true | ``                     | ""
            """)
    void quotesTextAndNeverANull(String setting, String text, String cell) {
        assertThat(land(setting, fields("id", 1, "v", text))).isEqualTo("id,v\n1," + cell + "\n");
    }

    static Stream<Arguments> values() {
        return Stream.of(
                arguments(true, "true"),
                arguments(-7L, "-7"),
                arguments(0.5, "0.5"),
                arguments(new SchemaAndValue(Decimal.schema(2), new BigDecimal("12.50")), "12.50"),
                arguments(new Date(1_700_000_000_123L), "2023-11-14 22:13:20.123000"),
                arguments("two\r\nlines", "\"two\r\nlines\""),
                arguments(new byte[] {10, -1}, "\"0AFF\""),
                arguments(new byte[0], "\"\""),
                arguments(fields("a", "b"), "\"{\"\"a\"\":\"\"b\"\"}\""));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("values")
    void quotesOnlyTextHexAndJson(Object value, String cell) {
        assertThat(land(DEFAULTS, fields("v", value))).isEqualTo("v\n" + cell + "\n");
    }

    @ParameterizedTest(name = "{1} with {0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            csv.header=names           | unit_price | unit_price
            csv.header=names           | a,b        | "a,b"
            csv.header=names           | a"b        | "a""b"
            csv.null.value=NULL        | NULL       | "NULL"
            csv.header=names_and_types | id         | id:INT4
            """)
    void quotesAColumnsNameOnlyWhereNeeded(String setting, String name, String title) {
        assertThat(land(setting, fields(name, 1))).isEqualTo(title + "\n1\n");
    }

    private String land(String setting, SchemaAndValue row) {
        try (TestSink sink = new TestSink(lake, "format=csv", setting)) {
            sink.put(row).flush();
            assertThat(sink.deadLetters).isEmpty();
            return TestSink.read(sink.dataFiles(TestSink.TOPIC).get(0));
        }
    }
}
