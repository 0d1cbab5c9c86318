package dev.landfall.stage.schema;

import dev.landfall.table.Field;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The schemas that a table has landed with.
 *
 * @param schemas oldest first; of a very long history, only the latest
 * @param returns how often a source table has gone back to a schema that it had before
 */
public record SchemaHistory(List<TableSchema> schemas, int returns) {
    public int mostColumns() {
        return schemas.stream().mapToInt(TableSchema::columnCount).max().orElse(0);
    }

    List<TableSchema> newestFirst() {
        List<TableSchema> reversed = new ArrayList<>(schemas);
        Collections.reverse(reversed);
        return reversed;
    }

    /** The key of the newest schema that has these columns, or none. */
    List<String> keyOf(List<Field> columns) {
        return newestFirst().stream()
                .filter(schema -> schema.columns().equals(columns))
                .findFirst()
                .map(TableSchema::key)
                .orElse(List.of());
    }
}
