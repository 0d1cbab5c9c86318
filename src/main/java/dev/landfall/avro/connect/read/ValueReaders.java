package dev.landfall.avro.connect.read;

import dev.landfall.avro.Decimals;
import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.avro.connect.ConnectLogicalType;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * The readers for each type. Each charges the budget for the heap that its value takes beyond the bytes it read; the
 * constants are those sizes in bytes. A container is also charged for its depth, because every enclosing {@code
 * Struct.put} validates its content again.
 */
final class ValueReaders {
    private static final int REFERENCE = 6;
    private static final int BOX = 24;
    private static final int STRING = 48;
    private static final int CONTAINER = 48;
    private static final int MAP_ENTRY = 56;
    private static final int LARGE_OBJECT = 96;

    /** One reader for each field of {@link AnyValueRecord}, in order. */
    private static final List<ValueReader> ANY_VALUE_FIELDS = List.of(
            (in, budget, depth) -> in.readBoolean(),
            (in, budget, depth) -> ByteBuffer.wrap(in.readBytes()),
            (in, budget, depth) -> in.readDouble(),
            (in, budget, depth) -> in.readFloat(),
            (in, budget, depth) -> in.readInt(),
            (in, budget, depth) -> in.readLong(),
            ValueReaders::readString,
            array(ValueReaders::readAnyValue),
            map(ValueReaders::readAnyValue, ValueReaders::readAnyValue, true));

    private ValueReaders() {}

    static @Nullable Object readAnyValue(BinaryReader in, Budget budget, int depth) {
        Object value = null;
        for (ValueReader reader : ANY_VALUE_FIELDS) {
            if (in.readIndex(2) == 1) {
                if (value != null) {
                    throw new BadValueException("a value without a schema has two types at once");
                }
                value = reader.read(in, budget, depth);
            }
        }
        return value;
    }

    /** For a type that holds no other. */
    static ValueReader leaf(org.apache.avro.Schema avro, Schema schema) {
        ConnectLogicalType logical = ConnectLogicalType.of(schema);
        int size = avro.getType() == org.apache.avro.Schema.Type.FIXED ? avro.getFixedSize() : -1;
        if (logical != null) {
            return logical(logical, AnnotationKeys.scale(schema), size);
        }
        return switch (avro.getType()) {
            case NULL -> (in, budget, depth) -> null;
            case BOOLEAN -> (in, budget, depth) -> in.readBoolean();
            case INT ->
                switch (schema.type()) {
                    case INT8 -> (in, budget, depth) -> (byte) narrow(in, Byte.SIZE);
                    case INT16 -> (in, budget, depth) -> (short) narrow(in, Short.SIZE);
                    default -> (in, budget, depth) -> in.readInt();
                };
            case LONG -> (in, budget, depth) -> in.readLong();
            case FLOAT -> (in, budget, depth) -> in.readFloat();
            case DOUBLE -> (in, budget, depth) -> in.readDouble();
            case STRING -> ValueReaders::readString;
            case BYTES, FIXED ->
                (in, budget, depth) -> {
                    budget.spend(LARGE_OBJECT);
                    return ByteBuffer.wrap(size < 0 ? in.readBytes() : in.readFixed(size));
                };
            case ENUM -> {
                String[] symbols = avro.getEnumSymbols().toArray(String[]::new);
                yield (in, budget, depth) -> symbols[in.readIndex(symbols.length)];
            }
            case ARRAY, MAP, RECORD, UNION -> throw new IllegalArgumentException(avro.getType() + " holds other types");
        };
    }

    static String readString(BinaryReader in, Budget budget, int depth) {
        String text = in.readString();
        if (text.isEmpty()) {
            return "";
        }
        budget.spend(STRING);
        return text;
    }

    private static int narrow(BinaryReader in, int bits) {
        int value = in.readInt();
        if (value != value << -bits >> -bits) {
            throw new BadValueException(value + " does not fit an int" + bits);
        }
        return value;
    }

    private static ValueReader logical(ConnectLogicalType logical, int scale, int size) {
        return switch (logical) {
            case DECIMAL ->
                (in, budget, depth) -> {
                    budget.spend(CONTAINER);
                    return Decimals.read(in, size, scale);
                };
            case DATE -> (in, budget, depth) -> date(in.readInt() * ConnectLogicalType.MILLIS_PER_DAY, budget);
            case TIMESTAMP -> (in, budget, depth) -> date(in.readLong(), budget);
            case TIME ->
                (in, budget, depth) -> {
                    int millis = in.readInt();
                    if (millis < 0 || millis > ConnectLogicalType.MILLIS_PER_DAY) {
                        throw new BadValueException("a time of " + millis + " ms lies outside the day");
                    }
                    return date(millis, budget);
                };
        };
    }

    private static Date date(long millis, Budget budget) {
        budget.spend(BOX);
        return new Date(millis);
    }

    static ValueReader array(ValueReader items) {
        return (in, budget, depth) -> {
            int inside = Limits.deeperValue(depth);
            budget.spend(CONTAINER);
            ArrayList<@Nullable Object> list = new ArrayList<>(0);
            for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
                budget.spend(count, 2 * REFERENCE + depth);
                list.ensureCapacity(list.size() + (int) Math.min(count, in.remaining()));
                try {
                    for (long i = 0; i < count; i++) {
                        list.add(items.read(in, budget, inside));
                    }
                } catch (BadValueException e) {
                    throw e.inItem(list.size());
                }
            }
            return list;
        };
    }

    /**
     * {@code first} and {@code second} read an entry's two fields in their order on the wire, which may be value, key.
     */
    static ValueReader map(ValueReader first, ValueReader second, boolean keyFirst) {
        return (in, budget, depth) -> {
            int inside = Limits.deeperValue(depth);
            budget.spend(CONTAINER);
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            Map<Integer, Integer> collisions = null;
            for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
                budget.spend(LARGE_OBJECT);
                budget.spend(count, MAP_ENTRY + 2 * depth);
                for (long i = 0; i < count; i++) {
                    int index = map.size();
                    try {
                        Object a = first.read(in, budget, inside);
                        Object b = second.read(in, budget, inside);
                        Object key = keyFirst ? a : b;
                        if (key != null && !(key instanceof Comparable)) {
                            // A hash table searches colliding keys one by one unless they are Comparable, so collisions
                            // are charged.
                            collisions = collisions == null ? new HashMap<>() : collisions;
                            budget.spend(collisions.merge(key.hashCode(), 1, Integer::sum), MAP_ENTRY);
                        }
                        map.put(key, keyFirst ? b : a);
                        if (map.size() == index) {
                            throw new BadValueException("the map has this key twice, so a value would be lost");
                        }
                    } catch (BadValueException e) {
                        throw e.inItem(index);
                    }
                }
            }
            return map;
        };
    }

    /** The array may be filled after this call, since a field's reader may lead back to the record's. */
    static ValueReader record(Schema schema, List<String> names, ValueReader[] readers, Field[] slots) {
        return (in, budget, depth) -> {
            int inside = Limits.deeperValue(depth);
            budget.spend(CONTAINER + (long) readers.length * (REFERENCE + depth));
            Struct struct = new Struct(schema);
            int i = 0;
            try {
                for (; i < readers.length; i++) {
                    Object value = readers[i].read(in, budget, inside);
                    if (value != null) {
                        struct.put(slots[i], value);
                    }
                }
            } catch (BadValueException e) {
                throw e.inField(names.get(i));
            }
            return struct;
        };
    }

    /** A copy of the field with no name, since {@code Struct.put} would build a string from the name on every call. */
    static Field slot(Field field) {
        return new Field(null, field.index(), field.schema());
    }

    static ValueReader branch(Schema union, Field field, ValueReader reader) {
        Field slot = slot(field);
        long width = union.fields().size();
        return (in, budget, depth) -> {
            budget.spend(CONTAINER + width * (REFERENCE + depth));
            return new Struct(union).put(slot, reader.read(in, budget, Limits.deeperValue(depth)));
        };
    }

    static ValueReader choice(List<ValueReader> branches) {
        ValueReader[] readers = branches.toArray(ValueReader[]::new);
        return (in, budget, depth) -> readers[in.readIndex(readers.length)].read(in, budget, depth);
    }
}
