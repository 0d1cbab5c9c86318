package dev.landfall.avro.connect.write;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryWriter;
import org.jspecify.annotations.Nullable;

/** Writes Connect values of one schema as Avro binary. Thread-safe. A null is a wrong value unless a writer says otherwise. */
@FunctionalInterface
interface ValueWriter {
    void write(@Nullable Object value, BinaryWriter out, int depth);

    static <T> T as(Class<T> type, @Nullable Object value) {
        if (type.isInstance(value)) {
            return type.cast(value);
        }
        throw wrongClass(type.getName(), value);
    }

    static BadValueException wrongClass(String expected, @Nullable Object value) {
        return new BadValueException(
                value == null
                        ? "the value is null, but its schema is not optional"
                        : "the schema calls for a " + expected + ", but the value is a "
                                + value.getClass().getTypeName());
    }

    /** Also takes null, as the branch {@code nullIndex} of a union of two. */
    static ValueWriter nullable(ValueWriter present, int nullIndex) {
        int nullByte = 2 * nullIndex;
        int presentByte = 2 - nullByte;
        return (value, out, depth) -> {
            if (value == null) {
                out.writeByte(nullByte);
            } else {
                out.writeByte(presentByte);
                present.write(value, out, depth);
            }
        };
    }
}
