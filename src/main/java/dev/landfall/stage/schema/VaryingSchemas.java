package dev.landfall.stage.schema;

import dev.landfall.destination.landing.TableVersions;
import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.DeduplicatingCursor;
import dev.landfall.table.Origin;
import dev.landfall.table.TableSchema;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Tells a change stream in which each record brings its own schema from one whose schema changes with DDL. Taking each
 * of its switches for a DDL would give it a file and a version for nearly every record.
 */
public final class VaryingSchemas {
    /** Switches back to an earlier structure, in the table's life. */
    private static final int MAX_RETURNS = 8;

    /** Switches of any kind, in one batch of one partition. */
    private static final int MAX_SWITCHES = 32;

    private record Stream(int source, Origin origin) {}

    private static final class History {
        final Set<TableSchema> seen = new HashSet<>();
        TableSchema last = TableSchema.EMPTY;
        int switches = -1;
    }

    private VaryingSchemas() {}

    /** Where a connector is named, the schema is that of a database's table. */
    static boolean isPossibleFor(RowShape shape) {
        return shape.form() == RowShape.Form.TYPED
                && shape.role() != RowShape.Role.PLAIN
                && shape.origin().endpointType().equals(Origin.KAFKA);
    }

    public static boolean showIn(Batch batch, TableVersions versions, Supplier<DeduplicatingCursor> walk) {
        long structures = batch.slots().stream()
                .map(Batch.Slot::shape)
                .filter(VaryingSchemas::isPossibleFor)
                .map(RowShape::structure)
                .distinct()
                .count();
        if (structures == 0) {
            return false;
        }
        int returnsLeft = MAX_RETURNS - versions.returns();
        if (returnsLeft <= 0 || structures == 1) {
            return returnsLeft <= 0;
        }
        Map<Stream, History> histories = new HashMap<>();
        try (DeduplicatingCursor rows = walk.get()) {
            while (rows.next()) {
                SpooledRow row = rows.row();
                if (!isPossibleFor(row.shape()) || row.isPartial()) {
                    continue;
                }
                History history = histories.computeIfAbsent(
                        new Stream(row.source(), row.shape().origin()), unused -> new History());
                if (!history.last.equals(row.shape().structure())) {
                    history.last = row.shape().structure();
                    history.seen.add(history.last);
                    history.switches++;
                    int returns = history.switches + 1 - history.seen.size();
                    if (history.switches >= MAX_SWITCHES || returns >= returnsLeft) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
