package dev.landfall.stage.schema;

import dev.landfall.row.RowShape;
import dev.landfall.row.TypedEncoding;
import dev.landfall.spool.Batch;
import dev.landfall.spool.RowCursor;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.Origin;
import dev.landfall.table.TableSchema;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Detects change streams in which each record has a schema of its own, as a flattened document store's do. If each
 * switch of schema counted as a DDL, nearly every record would get a file and a version.
 */
final class VaryingSchemas {
    /** How often a table may return to an earlier schema before its columns are inferred. */
    private static final int MAX_RETURNS = 8;

    /** Likewise, how often one partition may switch schemas within one batch. */
    private static final int MAX_SWITCHES = 32;

    private record SourceStream(int kafkaPartition, Origin origin) {}

    private static final class SwitchCount {
        final Set<TableSchema> seen = new HashSet<>();
        TableSchema last = TableSchema.EMPTY;
        int switches = -1;
    }

    private VaryingSchemas() {}

    /** A record that names its database has the schema of a table there, which only DDL changes. */
    static boolean isPossibleFor(RowShape shape) {
        return shape.encoding() instanceof TypedEncoding typed
                && !typed.infersColumns()
                && shape.role() != RowShape.Role.PLAIN
                && !shape.origin().namesDatabaseSystem();
    }

    static boolean showIn(Batch batch, SchemaHistory landed, Supplier<? extends RowCursor> newRows) {
        long schemas = batch.slots().stream()
                .map(Batch.Slot::shape)
                .filter(VaryingSchemas::isPossibleFor)
                .map(RowShape::schema)
                .distinct()
                .count();
        if (schemas == 0) {
            return false;
        }
        int returnsLeft = MAX_RETURNS - landed.returns();
        if (returnsLeft <= 0 || schemas == 1) {
            return returnsLeft <= 0;
        }
        Map<SourceStream, SwitchCount> histories = new HashMap<>();
        try (RowCursor rows = newRows.get()) {
            while (rows.next()) {
                SpooledRow row = rows.row();
                if (!isPossibleFor(row.shape()) || row.isPartial()) {
                    continue;
                }
                SwitchCount history = histories.computeIfAbsent(
                        new SourceStream(row.kafkaPartitionIndex(), row.shape().origin()), unused -> new SwitchCount());
                if (!history.last.equals(row.shape().schema())) {
                    history.last = row.shape().schema();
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
