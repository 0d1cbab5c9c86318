package dev.landfall.converter;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Type;
import org.apache.avro.generic.GenericData;

/** Random Avro schemas, and values in Apache Avro's generic form. No union is ambiguous as plain JSON. */
final class RandomAvro {
    private static final int LEAF_KINDS = 13;

    private final Random random;
    private int names;

    RandomAvro(long seed) {
        random = new Random(seed);
    }

    Schema record(int depth) {
        Schema record = Schema.createRecord("R" + names++, null, random.nextBoolean() ? "a.b" : "c", false);
        List<Schema.Field> fields = new ArrayList<>();
        for (int i = random.nextInt(6); i > 0; i--) {
            Schema type =
                    random.nextInt(12) == 0 ? Schema.createUnion(Schema.create(Type.NULL), record) : type(depth - 1);
            fields.add(new Schema.Field("f" + i, type));
        }
        record.setFields(fields);
        return record;
    }

    Schema type(int depth) {
        Schema nothing = Schema.create(Type.NULL);
        return switch (random.nextInt(7)) {
            case 0 -> Schema.createUnion(nothing, single(depth));
            case 1 -> Schema.createUnion(single(depth), nothing);
            case 2 ->
                depth <= 0
                        ? Schema.createUnion(Schema.create(Type.LONG), nothing, Schema.create(Type.STRING))
                        : Schema.createUnion(
                                record(depth), Schema.create(Type.BOOLEAN), Schema.createArray(type(depth - 1)));
            default -> single(depth);
        };
    }

    private Schema single(int depth) {
        return switch (random.nextInt(depth <= 0 ? LEAF_KINDS : LEAF_KINDS + 9)) {
            case 0 -> Schema.create(Type.BOOLEAN);
            case 1 -> Schema.create(Type.INT);
            case 2 -> Schema.create(Type.LONG);
            case 3 -> Schema.create(Type.FLOAT);
            case 4 -> Schema.create(Type.DOUBLE);
            case 5 -> Schema.create(Type.STRING);
            case 6 -> Schema.create(Type.BYTES);
            case 7 -> Schema.createEnum("E" + names++, null, "c", List.of("A", "B", "C"));
            case 8 -> Schema.createFixed("F" + names++, null, "c", random.nextInt(5));
            case 9 -> LogicalTypes.decimal(38, random.nextInt(10)).addToSchema(Schema.create(Type.BYTES));
            case 10 -> LogicalTypes.date().addToSchema(Schema.create(Type.INT));
            case 11 -> LogicalTypes.timeMillis().addToSchema(Schema.create(Type.INT));
            case 12 ->
                List.of(
                                LogicalTypes.timestampMillis(),
                                LogicalTypes.timestampNanos(),
                                LogicalTypes.localTimestampMicros())
                        .get(random.nextInt(3))
                        .addToSchema(Schema.create(Type.LONG));
            case 13, 14 -> Schema.createArray(type(depth - 1));
            case 15, 16 -> Schema.createMap(type(depth - 1));
            default -> record(depth);
        };
    }

    Object value(Schema schema, int depth) {
        return switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case INT ->
                LogicalTypes.timeMillis().equals(schema.getLogicalType())
                        ? random.nextInt(86_400_000)
                        : random.nextInt() >> random.nextInt(32);
            case LONG -> random.nextLong() >> random.nextInt(64);
            case FLOAT -> Float.intBitsToFloat(Float.floatToIntBits(Float.intBitsToFloat(random.nextInt())));
            case DOUBLE -> Double.longBitsToDouble(Double.doubleToLongBits(Double.longBitsToDouble(random.nextLong())));
            case STRING -> text();
            case BYTES ->
                ByteBuffer.wrap(
                        schema.getLogicalType() == null
                                ? bytes(random.nextInt(9))
                                : new BigInteger(bytes(1 + random.nextInt(15))).toByteArray());
            case FIXED -> new GenericData.Fixed(schema, bytes(schema.getFixedSize()));
            case ENUM ->
                new GenericData.EnumSymbol(schema, schema.getEnumSymbols().get(random.nextInt(3)));
            case UNION ->
                depth > 6 && schema.isNullable()
                        ? null
                        : value(
                                schema.getTypes()
                                        .get(random.nextInt(schema.getTypes().size())),
                                depth);
            case ARRAY -> {
                List<Object> items = new ArrayList<>();
                for (int i = random.nextInt(4); i > 0; i--) {
                    items.add(value(schema.getElementType(), depth + 1));
                }
                yield items;
            }
            case MAP -> {
                Map<String, Object> entries = new LinkedHashMap<>();
                for (int i = random.nextInt(4); i > 0; i--) {
                    entries.put(text(), value(schema.getValueType(), depth + 1));
                }
                yield entries;
            }
            case RECORD -> {
                GenericData.Record record = new GenericData.Record(schema);
                schema.getFields().forEach(field -> record.put(field.pos(), value(field.schema(), depth + 1)));
                yield record;
            }
        };
    }

    private String text() {
        int[] alphabet = {0, '\n', '"', '\\', '?', 'a', 0xe9, 0x2028, 0xfeff, 0x1f600};
        return random.ints(random.nextInt(6), 0, alphabet.length)
                .collect(StringBuilder::new, (text, i) -> text.appendCodePoint(alphabet[i]), StringBuilder::append)
                .toString();
    }

    private byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
