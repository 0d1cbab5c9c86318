package dev.landfall.input;

import dev.landfall.input.routing.TableRoute;
import dev.landfall.row.Row;
import org.jspecify.annotations.Nullable;

/**
 * What one record says, in terms that do not depend on its dialect. Its rows are valid until the next record is read.
 *
 * @param metadata null for a plain record
 * @param before the row before an update, if the source gives it
 * @param deletedKey see {@link Change#deletedKey}
 */
public record ChangeEvent(
        TableRoute route,
        @Nullable ChangeMetadata metadata,
        Row row,
        @Nullable Row before,
        long deletedKey,
        boolean tombstone) {
    public static ChangeEvent of(TableRoute route, @Nullable ChangeMetadata metadata, Row row, @Nullable Row before) {
        return new ChangeEvent(route, metadata, row, before, 0, false);
    }

    /** Lets go of the memory that large rows took. The event is of no use after. */
    void releaseRows() {
        row.release();
        if (before != null) {
            before.release();
        }
    }
}
