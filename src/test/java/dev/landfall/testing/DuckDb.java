package dev.landfall.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBConnection;

/** An in-memory DuckDB that never downloads an extension: the tests' independent reader. */
public final class DuckDb implements AutoCloseable {
    private final Connection connection = Sandbox.unchecked(() -> DriverManager.getConnection("jdbc:duckdb:"));

    public DuckDb() {
        run("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
    }

    public static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    /** Every row of a query on any database, as text or null. */
    public static List<List<String>> rows(Connection database, String query) {
        return Sandbox.unchecked(() -> {
            try (Statement statement = database.createStatement();
                    ResultSet result = statement.executeQuery(query)) {
                List<List<String>> rows = new ArrayList<>();
                int width = result.getMetaData().getColumnCount();
                while (result.next()) {
                    String[] row = new String[width];
                    for (int i = 0; i < width; i++) {
                        row[i] = result.getString(i + 1);
                    }
                    rows.add(Arrays.asList(row));
                }
                return rows;
            }
        });
    }

    public DuckDBConnection connection() {
        return (DuckDBConnection) connection;
    }

    public void run(String script) {
        Sandbox.unchecked(() -> {
            try (Statement statement = connection.createStatement()) {
                return statement.execute(script);
            }
        });
    }

    public List<List<String>> rows(String query) {
        return rows(connection, query);
    }

    /** The first column of every row. */
    public List<String> column(String query) {
        return rows(query).stream().map(row -> row.get(0)).toList();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
