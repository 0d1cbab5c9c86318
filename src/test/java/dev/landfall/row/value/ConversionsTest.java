package dev.landfall.row.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A delete's key takes its column's type if the column holds it exactly: see "Deletes" in docs/flat-streams.md. */
class ConversionsTest {
    private final BinaryWriter out = new BinaryWriter();

    @ParameterizedTest(name = "{0} {1} as {2}")
    @CsvSource(delimiter = '|', textBlock = """
            STRING       | 8                    | INT32        | 8
            STRING       | 0                    | INT32        | 0
            STRING       | -128                 | INT8         | -128
            STRING       | 32767                | INT16        | 32767
            STRING       | 2147483647           | INT32        | 2147483647
            STRING       | -9223372036854775808 | INT64        | -9223372036854775808
            STRING       | 12.5                 | DECIMAL(4,2) | 12.50
            STRING       | -99.99               | DECIMAL(4,2) | -99.99
            STRING       | 0.1                  | DOUBLE       | 0.1
            STRING       | 1e3                  | DOUBLE       | 1000
            STRING       | true                 | BOOLEAN      | true
            STRING       | false                | BOOLEAN      | false
            STRING       | 2024-02-29           | DATE         | 2024-02-29
            STRING       | 007                  | STRING       | 007
            INT64        | 8                    | INT32        | 8
            INT32        | 8                    | INT64        | 8
            INT32        | 8                    | STRING       | 8
            INT32        | 8                    | DECIMAL(4,2) | 8.00
            INT64        | 9007199254740992     | DOUBLE       | 9007199254740992
            FLOAT        | 0.1                  | DOUBLE       | 0.1
            DECIMAL(4,2) | 12.50                | DECIMAL(9,3) | 12.500
            DECIMAL(4,2) | 12.50                | STRING       | 12.50
            DATE         | 2024-02-29           | STRING       | 2024-02-29
            BYTES        | 616263               | BYTES        | 616263
            BYTES        | 616263               | STRING       | 616263
            """)
    void convertsAValueThatTheColumnHoldsExactly(String from, String value, String to, String expected) {
        assertThat(convert(from, value, to, false)).isTrue();
        assertThat(out.toByteArray()).isEqualTo(Values.encode(Values.type(to), expected));
    }

    @ParameterizedTest(name = "{0} {1} as {2}")
    @CsvSource(delimiter = '|', textBlock = """
            STRING       | abc                 | INT32
            STRING       | ''                  | INT32
            STRING       | 007                 | INT32
            STRING       | +7                  | INT32
            STRING       | ' 7'                | INT32
            STRING       | 7.5                 | INT32
            STRING       | 128                 | INT8
            STRING       | 32768               | INT16
            STRING       | 2147483648          | INT32
            STRING       | 9223372036854775808 | INT64
            STRING       | 1.234               | DECIMAL(4,2)
            STRING       | 100                 | DECIMAL(4,2)
            STRING       | 9007199254740993    | DOUBLE
            STRING       | 1e999               | DOUBLE
            STRING       | yes                 | BOOLEAN
            STRING       | 2023-02-29          | DATE
            STRING       | +10000-01-01        | DATE
            STRING       | 2024-02-29T00:00:00 | TIMESTAMP_MICROS
            INT64        | 2147483648          | INT32
            INT64        | 9007199254740993    | DOUBLE
            DECIMAL(4,2) | 12.55               | DECIMAL(4,1)
            BYTES        | 38                  | INT32
            """)
    void refusesAValueThatWouldChange(String from, String value, String to) {
        assertThat(convert(from, value, to, false)).isFalse();
    }

    @ParameterizedTest(name = "{0} as {1}")
    @CsvSource({"38, INT32, 8", "616263, STRING, abc", "C3A9, STRING, é", "74727565, BOOLEAN, true"})
    void readsBytesAsTextWhenAsked(String hex, String to, String expected) {
        assertThat(convert("BYTES", hex, to, true)).isTrue();
        assertThat(out.toByteArray()).isEqualTo(Values.encode(Values.type(to), expected));
    }

    @ParameterizedTest(name = "{0} as {1}")
    @CsvSource({"FF, STRING", "C3, STRING", "616263, INT32", "303037, INT32"})
    void refusesBytesThatAreNotTheTextOfSuchAValue(String hex, String to) {
        assertThat(convert("BYTES", hex, to, true)).isFalse();
    }

    private boolean convert(String from, String value, String to, boolean bytesAreText) {
        BinaryReader in = Values.reader(Values.encode(Values.type(from), value));
        boolean fits = Conversions.convert(Values.type(from), in, Values.type(to), bytesAreText, out);
        assertThat(in.remaining()).as("bytes of the value left unread").isZero();
        return fits;
    }
}
