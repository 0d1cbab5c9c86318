package dev.landfall.converter.wire;

import java.util.OptionalLong;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A parsed schema from the registry. Only a subject's latest version can expire, and the plans built on it expire with
 * it. So it carries its own deadline: asking an expiring cache instead cost 15 to 20 ns more for each message in JMH.
 *
 * @param version in the subject, if known
 */
record ResolvedSchema(int id, Schema schema, @Nullable Integer version, OptionalLong deadlineNanos) {
    ResolvedSchema(int id, Schema schema, @Nullable Integer version) {
        this(id, schema, version, OptionalLong.empty());
    }

    boolean isCurrent() {
        return deadlineNanos.isEmpty() || System.nanoTime() - deadlineNanos.getAsLong() < 0;
    }
}
