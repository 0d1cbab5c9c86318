package dev.landfall.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** "Names from data" in docs/files.md. */
class TableNameTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sales     | orders       | sales.orders
            ''        | orders       | orders
            ''        | shop.orders  | shop.orders
            a         | b.c          | a.b.c
            a.b       | c            | a%2Eb.c
            dbo       | Order Lines  | dbo.Order Lines
            a/b       | c/é          | a%2Fb.c%2F%C3%A9
            ''        | ..           | %2E.
            ''        | _landfall    | %5Flandfall
            _landfall | orders       | %5Flandfall.orders
            sales     | _landfall    | sales._landfall
            sales     | orders__ct   | sales.orders_%5Fct
            sales     | orders__ct_2 | sales.orders__ct_2
            """)
    void namesItsFolder(String schema, String table, String expected) {
        assertThat(new TableName(schema, table).folder()).isEqualTo(expected);
    }

    @Test
    void cutsAFolderOver200BytesAndKeepsItApartFromOthers() {
        String first = new TableName("sales", "t".repeat(195) + "1").folder();
        String second = new TableName("sales", "t".repeat(195) + "2").folder();

        assertThat(first).hasSizeLessThanOrEqualTo(200).matches("sales\\.t+~\\p{XDigit}+");
        assertThat(second).isNotEqualTo(first);
    }
}
