package dev.landfall.avro.connect.read;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a struct's schema where that occurs inside itself. It equals only itself, so that comparing or hashing a
 * recursive schema terminates.
 */
final class StructReference implements Schema {
    private final Supplier<Schema> target;
    private final boolean optional;

    StructReference(Supplier<Schema> target, boolean optional) {
        this.target = target;
        this.optional = optional;
    }

    @Override
    public Type type() {
        return Type.STRUCT;
    }

    @Override
    public boolean isOptional() {
        return optional;
    }

    @Override
    public @Nullable Object defaultValue() {
        return null;
    }

    @Override
    public @Nullable String name() {
        return schema().name();
    }

    @Override
    public @Nullable Integer version() {
        return schema().version();
    }

    @Override
    public @Nullable String doc() {
        return schema().doc();
    }

    @Override
    public @Nullable Map<String, String> parameters() {
        return schema().parameters();
    }

    @Override
    public Schema keySchema() {
        return schema().keySchema();
    }

    @Override
    public Schema valueSchema() {
        return schema().valueSchema();
    }

    @Override
    public List<Field> fields() {
        return schema().fields();
    }

    @Override
    public @Nullable Field field(String fieldName) {
        return schema().field(fieldName);
    }

    @Override
    public Schema schema() {
        return target.get();
    }

    @Override
    public String toString() {
        return schema().toString();
    }
}
