package dev.landfall.input.document;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record's key or value, or a part of one, with or without a schema. A value that is not a record has one field, {@link
 * #BARE_FIELD}.
 */
public sealed interface Document permits AvroDocument, SchemalessDocument {
    String BARE_FIELD = "value";

    /** False for a primitive, an array, or a map with a schema. */
    boolean isRecord();

    List<String> names();

    boolean has(String name);

    /** Whether the field is null or missing. */
    boolean isNull(String name);

    /** A field that holds text, a whole number or a boolean, as a String, Long or Boolean; else null. */
    @Nullable
    Object scalar(String name);

    /** A field that holds a record; else null. */
    @Nullable
    Document child(String name);

    /** Null if there is no schema. */
    @Nullable
    RecordType type();

    default @Nullable String text(String name) {
        Object value = scalar(name);
        return value == null ? null : value.toString();
    }

    /** The text of the first of these fields that has any, else empty. */
    default String firstText(String... candidates) {
        for (String name : candidates) {
            String text = text(name);
            if (text != null && !text.isEmpty()) {
                return text;
            }
        }
        return "";
    }
}
