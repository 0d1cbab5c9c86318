package dev.landfall.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.readers.Reader;
import dev.landfall.readers.RebuildScript;
import dev.landfall.testing.DuckDb;
import dev.landfall.testing.Sandbox;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A table as a loader made it from landed files: {@code current_rows} in a DuckDB. */
final class LoadedTable implements AutoCloseable {
    private static final int FEWEST_ROWS = 50;

    final DuckDb duck = new DuckDb();
    private final Path folder;

    /** The caller fills it. */
    LoadedTable(Path folder) {
        this.folder = folder;
    }

    /** As config/rebuild.sql makes it, which knows only a folder and its .dfm files. */
    static LoadedTable byScript(Path folder) {
        LoadedTable table = new LoadedTable(folder);
        String script = RebuildScript.of(folder);
        table.duck.run(script);
        table.assertSameOnOlderDuckDb(script);
        return table;
    }

    private void assertSameOnOlderDuckDb(String script) {
        String copy = DuckDb.literal(Sandbox.newFolder("rebuilt").resolve("rows.parquet"));
        Sandbox.unchecked(() -> Reader.DUCKDB_1_5.runOnce(script + "\nCOPY current_rows TO " + copy + "; SELECT 1"));
        String asText = "SELECT COLUMNS(*)::VARCHAR FROM %s ORDER BY ALL";
        assertThat(duck.rows(asText.formatted(copy)))
                .as("the rows of " + folder + " in DuckDB 1.5")
                .isEqualTo(duck.rows(asText.formatted("current_rows")));
    }

    List<String> columns() {
        return duck.column("DESCRIBE current_rows");
    }

    /** Some SQL expressions, as text, for every row. */
    List<List<String>> rows(List<String> expressions) {
        return duck.rows("SELECT (" + String.join(")::VARCHAR, (", expressions) + ")::VARCHAR FROM current_rows");
    }

    /** Compares rows in any order, and names the first difference in each column. Each row begins with its key. */
    void assertSame(List<String> columns, List<List<String>> rebuilt, List<List<String>> database) {
        assertThat(rebuilt.size())
                .as("the rows of " + folder)
                .isEqualTo(database.size())
                .isGreaterThan(FEWEST_ROWS);
        List<List<String>> actual = sorted(rebuilt);
        List<List<String>> expected = sorted(database);
        Map<String, String> differences = new LinkedHashMap<>();
        for (int row = 0; row < expected.size(); row++) {
            for (int column = 0; column < columns.size(); column++) {
                String value = actual.get(row).get(column);
                String wanted = expected.get(row).get(column);
                if (!Objects.equals(value, wanted)) {
                    differences.putIfAbsent(
                            columns.get(column),
                            "%.200s, not %.200s, in row %s"
                                    .formatted(value, wanted, expected.get(row).get(0)));
                }
            }
        }
        assertThat(differences).as("differences in " + folder).isEmpty();
    }

    private static List<List<String>> sorted(List<List<String>> rows) {
        List<List<String>> sorted = new ArrayList<>(rows);
        sorted.sort(Comparator.comparing(List::toString));
        return sorted;
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }
}
