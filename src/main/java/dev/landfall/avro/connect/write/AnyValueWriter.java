package dev.landfall.avro.connect.write;

import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.avro.connect.read.ValueReader;
import dev.landfall.avro.connect.read.ValueReaders;
import dev.landfall.base.BadValueException;
import dev.landfall.base.BinaryReader;
import dev.landfall.base.BinaryWriter;
import dev.landfall.base.Budget;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.Schema.Type;
import org.jspecify.annotations.Nullable;

/** The record in which a value without a schema travels: one nullable field for each kind of value. */
public final class AnyValueWriter {
    public static final Schema SCHEMA = schema();

    private static final int FIELDS = SCHEMA.getFields().size();
    private static final ValueWriter LIST = CollectionWriters.array(AnyValueWriter::write);
    private static final ValueWriter MAP = CollectionWriters.map(AnyValueWriter::write, AnyValueWriter::write);
    private static final List<ValueReader> READERS = List.of(
            (in, budget, depth) -> in.readBoolean(),
            (in, budget, depth) -> ByteBuffer.wrap(in.readBytes()),
            (in, budget, depth) -> in.readDouble(),
            (in, budget, depth) -> in.readFloat(),
            (in, budget, depth) -> in.readInt(),
            (in, budget, depth) -> in.readLong(),
            ValueReaders::readString,
            ValueReaders.array(AnyValueWriter::read),
            ValueReaders.map(AnyValueWriter::read, AnyValueWriter::read, true));

    private AnyValueWriter() {}

    public static @Nullable Object read(BinaryReader in, Budget budget, int depth) {
        Object value = null;
        for (ValueReader reader : READERS) {
            if (in.readIndex(2) == 1) {
                if (value != null) {
                    throw new BadValueException("a value without a schema has two types at once");
                }
                value = reader.read(in, budget, depth);
            }
        }
        return value;
    }

    static void write(@Nullable Object value, BinaryWriter out, int depth) {
        int field = fieldOf(value);
        for (int i = 0; i < FIELDS; i++) {
            out.writeLong(i == field ? 1 : 0);
            if (i == field) {
                switch (field) {
                    case 0 -> out.writeBoolean(ValueWriter.as(Boolean.class, value));
                    case 1 -> out.writeBytes(LeafWriters.bytes(value));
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

    private static Schema schema() {
        Schema anything = Schema.createRecord("Anything", null, AnnotationKeys.NAMESPACE, false);
        Schema entry = Schema.createRecord(
                AnnotationKeys.MAP_ENTRY,
                null,
                AnnotationKeys.NAMESPACE,
                false,
                List.of(new Field("key", anything), new Field("value", anything)));
        List<Field> fields = new ArrayList<>();
        for (Type type : List.of(Type.BOOLEAN, Type.BYTES, Type.DOUBLE, Type.FLOAT, Type.INT, Type.LONG, Type.STRING)) {
            fields.add(nullable(type.getName(), Schema.create(type)));
        }
        fields.add(nullable("array", Schema.createArray(anything)));
        fields.add(nullable("map", Schema.createArray(entry)));
        anything.setFields(fields);
        return anything;
    }

    private static Field nullable(String name, Schema type) {
        return new Field(name, Schema.createUnion(Schema.create(Type.NULL), type), null, JsonProperties.NULL_VALUE);
    }
}
