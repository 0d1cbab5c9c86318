package dev.landfall.input.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.landfall.table.TableName;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The {@code table.*} keys of docs/sink-settings.md. */
class TableSettingsTest {

    @ParameterizedTest
    @ValueSource(strings = {"lake", "cost$", "${topic}", "${server}_${db}", "${schema}.${table}_v2", "${record}"})
    void takesATemplate(String template) {
        assertThatNoException().isThrownBy(() -> TableSettings.checkTemplate(template));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${tabel}        | ${tabel}
            ${db}_${Table}  | ${Table}
            raw_${}         | ${}
            raw_${topic     | ${topic
            """)
    void refusesAnUnknownPlaceholder(String template, String placeholder) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TableSettings.checkTemplate(template))
                .withMessageStartingWith(placeholder + " ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sales.orders=lake.orders_v2   | sales.orders | lake | orders_v2
            sales.orders = lake.orders_v2 | sales.orders | lake | orders_v2
            sales.orders=orders           | sales.orders | ''   | orders
            orders=lake.orders            | orders       | lake | orders
            """)
    void parsesARename(String entry, String source, String schema, String table) {
        assertThat(TableSettings.parseRenames(List.of(entry))).isEqualTo(Map.of(source, new TableName(schema, table)));
    }

    @Test
    void letsRenamesMergeTables() {
        assertThat(TableSettings.parseRenames(entries("eu.orders=all.orders,us.orders=all.orders")))
                .containsOnlyKeys("eu.orders", "us.orders");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders              | orders
            orders=             | orders=
            =orders             | =orders
            orders=lake.        | orders=lake.
            a=b,c=d=e           | c=d=e
            orders=a,orders=b   | orders
            """)
    void quotesABadRename(String setting, String quoted) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TableSettings.parseRenames(entries(setting)))
                .withMessageContaining("'" + quoted + "'");
    }

    /** The empty name stands for every table. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id                                   | ''           | id
            id+kafka__topic                      | ''           | id,kafka__topic
            sales.orders=line+id                 | sales.orders | line,id
            sales.orders = id + line             | sales.orders | id,line
            sales.orders=id+line,sales.items=sku | sales.items  | sku
            id,sales.items=sku                   | ''           | id
            id,sales.items=sku                   | sales.items  | sku
            """)
    void parsesAKeyInItsOrder(String setting, String table, String columns) {
        assertThat(TableSettings.parsePrimaryKeys(entries(setting)))
                .hasSameSizeAs(entries(setting))
                .containsEntry(table, entries(columns));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            id+                  | id+
            orders=              | orders=
            =id                  | =id
            id+id                | id+id
            id,line              | line
            orders=id,line       | line
            orders=id,orders=sku | orders=sku
            """)
    void quotesABadKey(String setting, String quoted) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TableSettings.parsePrimaryKeys(entries(setting)))
                .withMessageContaining("'" + quoted + "'");
    }

    @Test
    void parsesTextColumnsOfTablesAndOfTopics() {
        assertThat(TableSettings.parseTextColumns(entries("sales.orders.at,orders.at")))
                .containsExactlyInAnyOrder("sales.orders.at", "orders.at");
    }

    @ParameterizedTest
    @ValueSource(strings = {"at", ".at", "sales.orders."})
    void quotesATextColumnThatLacksItsTableOrItsName(String entry) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TableSettings.parseTextColumns(List.of("orders.at", entry)))
                .withMessageContaining("'" + entry + "'");
    }

    private static List<String> entries(String setting) {
        return List.of(setting.split(","));
    }
}
