package dev.landfall.input.routing;

import dev.landfall.input.document.RecordType;
import org.jspecify.annotations.Nullable;

/**
 * What records must have in common to share a {@link TableRoute}.
 *
 * @param rowType null for rows with no schema
 */
public record RouteKey(
        Style style, SourceTable source, @Nullable RecordType rowType, KeyLayout recordKey) {
    public enum Style {
        /** A record that is not part of a change stream. */
        PLAIN,
        /** A change whose row is one field of its value. */
        ENVELOPE,
        /** A change whose value is its row. */
        FLAT,
        /** A flat change whose schema is its own and not its table's, as with a document store. */
        FLAT_DOCUMENT,
        /** A delete that has a key and no row. */
        KEY_ONLY
    }
}
