package dev.landfall.avro.connect.write;

import dev.landfall.base.BadValueException;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of structs of one schema by position. {@code Struct.get(String)} would look each name up, and would
 * give the default in place of a null.
 */
final class StructAccess {
    private final List<Field> declared;
    private final Field[] withoutDefaults;

    /**
     * Spares checking the fields of every struct: JMH writes a record of ten fields in 98 ns, against 135. A race
     * between threads only costs another check.
     */
    private Schema lastAccepted;

    StructAccess(Schema schema) {
        declared = schema.fields();
        lastAccepted = schema;
        // Struct.get(Field) takes the position and the default from its argument.
        withoutDefaults = declared.stream()
                .map(field -> new Field(field.name(), field.index(), Schema.OPTIONAL_STRING_SCHEMA))
                .toArray(Field[]::new);
    }

    Struct accept(@Nullable Object value) {
        Struct struct = ValueWriter.as(Struct.class, value);
        if (struct.schema() != lastAccepted) {
            requireDeclaredFields(struct.schema().fields());
            lastAccepted = struct.schema();
        }
        return struct;
    }

    @Nullable
    Object get(Struct struct, int index) {
        return struct.get(withoutDefaults[index]);
    }

    String name(int index) {
        return withoutDefaults[index].name();
    }

    /** One level is enough: the writers below check their own values. */
    private void requireDeclaredFields(List<Field> actual) {
        if (actual.size() != declared.size()) {
            throw new BadValueException(
                    "the struct has " + actual.size() + " fields, but the schema given for it has " + declared.size());
        }
        for (int i = 0; i < actual.size(); i++) {
            Field field = actual.get(i);
            Field expected = declared.get(i);
            if (!field.name().equals(expected.name())
                    || field.schema().type() != expected.schema().type()
                    || !Objects.equals(field.schema().name(), expected.schema().name())) {
                throw new BadValueException("the struct's own schema differs here from the schema given for it")
                        .inField(expected.name());
            }
        }
    }
}
