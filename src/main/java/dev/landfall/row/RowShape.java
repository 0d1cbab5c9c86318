package dev.landfall.row;

import dev.landfall.table.Origin;
import dev.landfall.table.TableSchema;

/**
 * What the spooled rows of one source table, role and schema have in common.
 *
 * @param keyUnknown the record had no key, which does not prove that its table has none
 */
public record RowShape(Origin origin, Role role, RowEncoding encoding, boolean keyUnknown) {
    public enum Role {
        /** A record that is not part of a change stream. */
        PLAIN,
        /** A row of a change stream's full load. In the spool a {@link Change} precedes its columns. */
        SNAPSHOT,
        /** An insert, update, delete or truncate. In the spool a {@link Change} precedes its columns. */
        CHANGE
    }

    public TableSchema schema() {
        return encoding.schema();
    }

    public boolean isKeyOnly() {
        return encoding instanceof KeyOnlyEncoding;
    }
}
