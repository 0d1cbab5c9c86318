package dev.landfall.avro.connect.write;

import dev.landfall.avro.connect.AnyValueRecord;
import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryWriter;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value that has no schema as an {@link AnyValueRecord}. The numbers below are the positions of its fields.
 */
final class AnyValueWriter {

    private static final int FIELDS = AnyValueRecord.SCHEMA.getFields().size();
    private static final ValueWriter LIST = ValueWriters.array(AnyValueWriter::write);
    private static final ValueWriter MAP = ValueWriters.map(AnyValueWriter::write, AnyValueWriter::write);

    private AnyValueWriter() {}

    static void write(@Nullable Object value, BinaryWriter out, int depth) {
        int field = fieldOf(value);
        for (int i = 0; i < FIELDS; i++) {
            out.writeLong(i == field ? 1 : 0);
            if (i == field) {
                switch (field) {
                    case 0 -> out.writeBoolean(ValueWriter.as(Boolean.class, value));
                    case 1 -> out.writeBytes(ValueWriters.bytes(value));
                    case 2 -> out.writeDouble(ValueWriter.as(Double.class, value));
                    case 3 -> out.writeFloat(ValueWriter.as(Float.class, value));
                    case 4, 5 ->
                        out.writeLong(ValueWriter.as(Number.class, value).longValue());
                    case 6 -> out.writeString(ValueWriter.as(String.class, value));
                    case 7 -> LIST.write(value, out, depth);
                    default -> MAP.write(value, out, depth);
                }
            }
        }
    }

    private static int fieldOf(@Nullable Object value) {
        if (value == null) {
            return -1;
        } else if (value instanceof Boolean) {
            return 0;
        } else if (value instanceof byte[] || value instanceof ByteBuffer) {
            return 1;
        } else if (value instanceof Double) {
            return 2;
        } else if (value instanceof Float) {
            return 3;
        } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return 4;
        } else if (value instanceof Long) {
            return 5;
        } else if (value instanceof String) {
            return 6;
        } else if (value instanceof Collection) {
            return 7;
        } else if (value instanceof Map) {
            return 8;
        }
        throw new BadValueException("a " + value.getClass().getTypeName() + " cannot be written without a schema");
    }
}
