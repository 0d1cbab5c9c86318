package dev.landfall.input.routing;

import dev.landfall.input.document.Document;
import dev.landfall.input.document.RecordType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a record's key, and how they become columns.
 *
 * @param type null for a key with no schema
 * @param names null if the record has no key, and empty if the key is bare or the table has none
 * @param bare whether the key is no record, such as a string
 * @param bytesAreText whether bytes are the UTF-8 of their column's value
 * @param renames the column of each field that has another name in the table
 */
public record KeyLayout(
        @Nullable RecordType type,
        @Nullable List<String> names,
        boolean bare,
        boolean bytesAreText,
        Map<String, String> renames) {
    /** The record has no key, which says nothing of its table's. */
    public static final KeyLayout UNKNOWN = of(null, null, false);

    /** The source says that the table has no key. */
    public static final KeyLayout KEYLESS = of(null, List.of(), false);

    static final KeyLayout BARE = of(null, List.of(), true);

    public static KeyLayout of(@Nullable RecordType type, @Nullable List<String> names, boolean bare) {
        return new KeyLayout(type, names, bare, false, Map.of());
    }

    public static KeyLayout of(@Nullable Document key) {
        return key == null ? UNKNOWN : of(key.type(), key.isRecord() ? key.names() : List.of(), !key.isRecord());
    }

    public KeyLayout withBytesAsText() {
        return new KeyLayout(type, names, bare, true, renames);
    }

    public KeyLayout withRenames(Map<String, String> columnOfField) {
        return new KeyLayout(type, names, bare, bytesAreText, columnOfField);
    }

    public boolean hasBytes() {
        return type != null
                && Arrays.stream(type.schemas)
                        .flatMap(schema -> schema.isUnion() ? schema.getTypes().stream() : Stream.of(schema))
                        .anyMatch(schema -> schema.getType() == org.apache.avro.Schema.Type.BYTES
                                || schema.getType() == org.apache.avro.Schema.Type.FIXED);
    }

    public boolean has(String name) {
        return names != null && names.contains(name);
    }
}
