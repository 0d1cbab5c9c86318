package dev.landfall.avro.connect.write;

import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.base.Limits;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether two Connect schemas of one name can share one Avro definition. Unlike {@code equals}, it terminates
 * on recursive schemas, and it ignores versions, docs and defaults, which do not change what a value means.
 */
final class SchemaEquivalence {
    private static final Set<String> MEANINGFUL = Set.of(
            Decimal.SCALE_FIELD, AnnotationKeys.PRECISION, AnnotationKeys.FIXED_SIZE, AnnotationKeys.KEPT_LOGICAL_TYPE);

    private final boolean allParameters;
    private final Map<Field, Set<Field>> assumedSame = new IdentityHashMap<>();

    private SchemaEquivalence(boolean allParameters) {
        this.allParameters = allParameters;
    }

    /** Whether the two are optional does not count. */
    static boolean same(Schema a, Schema b, boolean allParameters) {
        return new SchemaEquivalence(allParameters).sameType(a, b, 0);
    }

    private boolean sameChild(@Nullable Schema a, @Nullable Schema b, int depth) {
        return a == null || b == null ? a == b : a.isOptional() == b.isOptional() && sameType(a, b, depth);
    }

    private boolean sameType(Schema a, Schema b, int depth) {
        if (a == b) {
            return true;
        }
        if (a.type() != b.type()
                || !Objects.equals(a.name(), b.name())
                || !parameters(a).equals(parameters(b))) {
            return false;
        }
        return switch (a.type()) {
            case ARRAY -> sameChild(a.valueSchema(), b.valueSchema(), Limits.deeperSchema(depth));
            case MAP ->
                sameChild(a.keySchema(), b.keySchema(), Limits.deeperSchema(depth))
                        && sameChild(a.valueSchema(), b.valueSchema(), depth + 1);
            case STRUCT -> sameFields(a.fields(), b.fields(), Limits.deeperSchema(depth));
            default -> true;
        };
    }

    private boolean sameFields(List<Field> a, List<Field> b, int depth) {
        if (a.size() != b.size()) {
            return false;
        }
        for (int i = 0; i < a.size(); i++) {
            Field left = a.get(i);
            Field right = b.get(i);
            boolean firstMeeting = left != right
                    && assumedSame
                            .computeIfAbsent(left, key -> Collections.newSetFromMap(new IdentityHashMap<>(2)))
                            .add(right);
            if (firstMeeting
                    && !(left.name().equals(right.name()) && sameChild(left.schema(), right.schema(), depth))) {
                return false;
            }
        }
        return true;
    }

    private Map<String, String> parameters(Schema schema) {
        Map<String, String> kept = new HashMap<>(AnnotationKeys.parameters(schema));
        kept.remove(AnnotationKeys.FIELD_DEFAULT);
        if (!allParameters) {
            kept.keySet()
                    .removeIf(key -> !MEANINGFUL.contains(key)
                            && !key.startsWith(AnnotationKeys.ENUM)
                            && !key.startsWith(AnnotationKeys.GENERALIZED_ENUM));
        }
        return kept;
    }
}
