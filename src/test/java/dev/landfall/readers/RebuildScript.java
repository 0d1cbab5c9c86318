package dev.landfall.readers;

import dev.landfall.sink.Data;
import dev.landfall.testing.DuckDb;
import dev.landfall.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Runs config/rebuild.sql. */
public final class RebuildScript {
    private RebuildScript() {}

    /** The statements that leave the folder's table in {@code current_rows}. */
    public static String of(Path folder) {
        return "SET VARIABLE folder = " + DuckDb.literal(folder) + ";\n"
                + Sandbox.unchecked(() -> Files.readString(Path.of("config/rebuild.sql")));
    }

    /** The names of the columns, then the rows in the order of the first column, all as text. */
    static List<List<String>> run(Reader reader, String statements) throws IOException {

        String copy = DuckDb.literal(Reader.FOLDER.resolve(UUID.randomUUID() + ".parquet"));
        reader.rows(statements + ";\nCOPY (SELECT COLUMNS(*)::VARCHAR FROM current_rows ORDER BY #1) TO " + copy
                + "; SELECT 1");
        List<List<String>> table = new ArrayList<>();
        table.add(Data.query("DESCRIBE FROM " + copy).stream()
                .map(column -> column.get(0))
                .toList());
        table.addAll(Data.query("FROM " + copy));
        return table;
    }
}
