package dev.landfall.converter.wire;

import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A parsed schema from the registry.
 *
 * @param version in the subject, if known
 * @param expiryKey its key among the latest versions if it expires, for {@link SchemaResolver#isCurrent}; else null
 */
record ResolvedSchema(
        int id,
        Schema schema,
        @Nullable Integer version,
        @Nullable List<Object> expiryKey) {
    ResolvedSchema(int id, Schema schema, @Nullable Integer version) {
        this(id, schema, version, null);
    }
}
