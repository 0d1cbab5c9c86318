package dev.landfall.row.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnType;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The column "CSV and JSON" of "Types" in docs/files.md. */
class ValueTextTest {

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(delimiter = '|', textBlock = """
            BOOLEAN                | true                          | true
            BOOLEAN                | false                         | false
            INT8                   | -128                          | -128
            INT32                  | 0                             | 0
            INT64                  | -9223372036854775808          | -9223372036854775808
            FLOAT                  | 0.1                           | 0.1
            DOUBLE                 | 0.1                           | 0.1
            DOUBLE                 | 0.30000000000000004           | 0.30000000000000004
            DOUBLE                 | 2e23                          | 2.0E23
            DOUBLE                 | NaN                           | NaN
            DOUBLE                 | -Infinity                     | -Infinity
            DECIMAL(9,0)           | 1e3                           | 1000
            DECIMAL(9,2)           | 0                             | 0.00
            DECIMAL(9,2)           | 12.5                          | 12.50
            DECIMAL(9,2)           | -0.05                         | -0.05
            DECIMAL(19,2)          | -92233720368547758.08         | -92233720368547758.08
            DECIMAL(38,18)         | 1e-18                         | 0.000000000000000001
            DECIMAL(38,20)         | -1e-20                        | -0.00000000000000000001
            DECIMAL(38,0)          | 1e25                          | 10000000000000000000000000
            STRING                 | ''                            | ''
            STRING                 | a "é", 日本                   | a "é", 日本
            JSON                   | {"a":[1,null]}                | {"a":[1,null]}
            BYTES                  | ''                            | ''
            BYTES                  | 00ab7fff                      | 00AB7FFF
            DATE                   | 2023-11-14                    | 2023-11-14
            DATE                   | 0000-01-01                    | 0000-01-01
            DATE                   | 1582-10-10                    | 1582-10-10
            DATE                   | 9999-12-31                    | 9999-12-31
            TIME_MICROS            | 00:00                         | 00:00:00.000000
            TIME_MICROS            | 22:13:20.123456               | 22:13:20.123456
            TIME_NANOS             | 23:59:59.000000001            | 23:59:59.000000001
            TIMESTAMP_MICROS       | 2023-11-14T22:13:20.123456    | 2023-11-14 22:13:20.123456
            TIMESTAMP_MICROS       | 1969-12-31T23:59:59.999999    | 1969-12-31 23:59:59.999999
            LOCAL_TIMESTAMP_MICROS | 0000-01-01T00:00              | 0000-01-01 00:00:00.000000
            LOCAL_TIMESTAMP_MICROS | 9999-12-31T23:59:59.999999    | 9999-12-31 23:59:59.999999
            TIMESTAMP_NANOS        | 2023-11-14T22:13:20.123456789 | 2023-11-14 22:13:20.123456789
            TIMESTAMP_NANOS        | 1969-12-31T23:59:59.999999999 | 1969-12-31 23:59:59.999999999
            LOCAL_TIMESTAMP_NANOS  | 9999-12-31T23:59:59.9999999   | 9999-12-31 23:59:59.999999900
            """)
    void printsAValue(String typeName, String value, String expected) {
        ColumnType type = Values.type(typeName);

        assertThat(ValueText.string(type, Values.reader(Values.encode(type, value))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "PT24H, 24:00:00.000000",
        "PT100H, 100:00:00.000000",
        "PT838H59M59S, 838:59:59.000000",
        "-PT838H59M59S, -838:59:59.000000",
        "-PT0.000001S, -00:00:00.000001"
    })
    void printsATimeOutsideOneDay(Duration span, String expected) {
        BinaryWriter out = new BinaryWriter();

        ValueText.time(span.toNanos() / 1000, ValueText.MICROS_PER_SECOND, 6, out);

        assertThat(new String(out.toByteArray(), StandardCharsets.US_ASCII)).isEqualTo(expected);
    }
}
