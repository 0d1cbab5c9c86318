package dev.landfall.readers;

import java.io.IOException;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** A {@link ReaderProcess} for whichever DuckDB is on the class path. */
final class DuckDbMain {
    private DuckDbMain() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement setUp = duck.createStatement()) {
            setUp.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
            ReaderProcess.serve((query, rows) -> {
                try (Statement statement = duck.createStatement();
                        ResultSet result = statement.executeQuery(query)) {
                    while (result.next()) {
                        List<Object> row = new ArrayList<>();
                        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                            row.add(cell(result, column));
                        }
                        rows.accept(row);
                    }
                }
            });
        }
    }

    /** A {@link Timestamp} follows the Julian calendar, so the driver is asked for another class. */
    private static Object cell(ResultSet result, int column) throws SQLException {
        Object value = result.getObject(column);
        if (value instanceof Timestamp) {
            return result.getObject(column, LocalDateTime.class);
        } else if (value != null
                && result.getMetaData().getColumnTypeName(column).equals("TIMESTAMPTZ_NS")) {
            value = OffsetDateTime.parse(result.getString(column).replace(' ', 'T'));
        }
        return value instanceof OffsetDateTime zoned ? zoned.toInstant() : plain(value);
    }

    private static Object plain(Object value) throws SQLException {
        if (value instanceof Blob blob) {
            return blob.getBytes(1, (int) blob.length());
        } else if (value instanceof Array || value instanceof Struct) {
            List<Object> parts = new ArrayList<>();
            for (Object part :
                    value instanceof Array array ? (Object[]) array.getArray() : ((Struct) value).getAttributes()) {
                parts.add(plain(part));
            }
            return parts;
        }
        return value;
    }
}
