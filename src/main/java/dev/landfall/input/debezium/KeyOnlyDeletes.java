package dev.landfall.input.debezium;

import dev.landfall.base.Digests;
import dev.landfall.input.ChangeEvent;
import dev.landfall.input.ChangeMetadata;
import dev.landfall.input.document.Document;
import dev.landfall.input.mapping.RowCopier;
import dev.landfall.input.routing.KeyLayout;
import dev.landfall.input.routing.RouteKey;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.StateNeededException;
import dev.landfall.input.routing.TableRoute;
import dev.landfall.input.routing.TableRoutes;
import dev.landfall.row.Row;
import dev.landfall.row.TypedRow;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads deletes whose row is named by the record's key alone. */
final class KeyOnlyDeletes {
    private final Debezium debezium;
    private final TableRoutes routes;
    private final RowCopier keyRows = new RowCopier();
    private final TypedRow row = new TypedRow();

    KeyOnlyDeletes(Debezium debezium, TableRoutes routes) {
        this.debezium = debezium;
        this.routes = routes;
    }

    /** Whether a delete's value has nothing but fields that flattening added, or a null in the key. */
    static boolean namesNoRow(TableRoute route, Row deleted) {
        boolean hasValue = false;
        for (int column = 0; column < deleted.count(); column++) {
            String name = deleted.field(column).name();
            boolean isNull = deleted.value(column) == null;
            if (isNull && route.rowKey().contains(name)) {
                return true;
            }
            hasValue |= !isNull && (!name.startsWith("__") || route.rowKey().contains(name));
        }
        return !hasValue;
    }

    /** Whether the record's key has each column of the table's. */
    boolean namesRow(TableRoute route, Document key) {
        return hasWholeKey(route, route.reader().readKey(key, keyRows));
    }

    private static boolean hasWholeKey(TableRoute route, Row key) {
        return !route.rowKey().isEmpty() && route.rowKey().stream().allMatch(name -> key.indexOf(name) >= 0);
    }

    /**
     * @param others what the record's value had, which lands where the table has a column that holds it; null for a
     *     tombstone
     * @throws StateNeededException if only the table's ledger can tell whether the key fits
     */
    ChangeEvent read(SourceTable table, Document key, KeyLayout layout, @Nullable Row others, ChangeMetadata metadata) {
        TableRoute route = routes.find(RouteKey.Style.KEY_ONLY, table, null, layout);
        Row keyRow = route.reader().readKey(key, keyRows);
        if (!hasWholeKey(route, keyRow)) {
            throw route.deleteNamesNoRow();
        }
        if (!route.isKeyConfigured()) {
            route.knownColumns().requireWholeKey(route.rowKey());
        }
        row.begin(List.of());
        for (int column = 0; column < keyRow.count(); column++) {
            row.addNullable(keyRow, column);
            String name = row.field(column).name();
            // A shard's name needs no check: it is always text, and files from before it was a column lack it.
            if (route.rowKey().contains(name) && !debezium.isShardField(name)) {
                route.knownColumns().requireFit(row, column, layout.bytesAreText());
            }
        }
        for (int column = 0; others != null && column < others.count(); column++) {
            if (others.value(column) != null
                    && keyRow.indexOf(others.field(column).name()) < 0) {
                row.addNullable(others, column);
            }
        }
        return new ChangeEvent(route, metadata, row, null, digest(table, keyRow), others == null);
    }

    /** See {@link Change#deletedKey}. Never 0. It is stored in ledgers, so its input must not change. */
    static long digest(SourceTable table, Row key) {
        byte[] text = (table.name() + key.json()).getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.wrap(Digests.sha256().digest(text)).getLong() | 1;
    }
}
