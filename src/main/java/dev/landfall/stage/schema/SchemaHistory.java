package dev.landfall.stage.schema;

import dev.landfall.table.Field;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The schemas that a table has landed with.
 *
 * @param schemas oldest first
 * @param returns how often a source table has gone back to a schema that it had before
 */
public record SchemaHistory(List<TableSchema> schemas, int returns) {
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
