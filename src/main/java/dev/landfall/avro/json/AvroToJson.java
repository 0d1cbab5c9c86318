package dev.landfall.avro.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.landfall.avro.AvroTypes;
import dev.landfall.avro.DecimalType;
import dev.landfall.avro.Decimals;
import dev.landfall.avro.Frame;
import dev.landfall.avro.TemporalType;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.json.JsonReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Schema;

/** Avro binary of one schema as plain JSON: no union wrappers, ISO-8601 times, exact decimals, base64. Thread-safe. */
public final class AvroToJson {
    /** A character is held in the growing buffer, and then in the string. */
    private static final int BYTES_PER_CHAR = 3;

    private static final int CHARS_PER_ITEM = 4;

    @FunctionalInterface
    private interface PrintStep {
        void run(BinaryReader in, JsonGenerator json, Budget budget, int depth) throws IOException;
    }

    private final Map<Schema, PrintStep> records = new IdentityHashMap<>();
    private final PrintStep root;

    public AvroToJson(Schema schema) {
        root = compile(schema);
    }

    /** Converts all that is left in {@code in}. */
    public String convert(BinaryReader in) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(2 * in.remaining() + 64);
        try (JsonGenerator json = JsonReader.FACTORY.createGenerator(bytes)) {
            root.run(in, json, Budget.ofHeap(in.remaining()), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Frame.requireEnd(in);
        return bytes.toString(StandardCharsets.UTF_8);
    }

    private PrintStep compile(Schema schema) {
        TemporalType temporal = TemporalType.of(schema);
        if (temporal != null) {
            return temporal(temporal, schema.getType() == Schema.Type.INT);
        }
        DecimalType decimal = DecimalType.of(schema);
        if (decimal != null) {
            return decimal(decimal);
        }
        return switch (schema.getType()) {
            case NULL -> (in, json, budget, depth) -> json.writeNull();
            case BOOLEAN -> (in, json, budget, depth) -> json.writeBoolean(in.readBoolean());
            case INT -> (in, json, budget, depth) -> json.writeNumber(in.readInt());
            case LONG -> (in, json, budget, depth) -> json.writeNumber(in.readLong());
            case FLOAT -> (in, json, budget, depth) -> json.writeNumber(in.readFloat());
            case DOUBLE -> (in, json, budget, depth) -> json.writeNumber(in.readDouble());
            case BYTES -> (in, json, budget, depth) -> json.writeBinary(in.readBytes());
            case STRING ->
                (in, json, budget, depth) -> {
                    int from = in.skipString();
                    json.writeUTF8String(in.array(), from, in.position() - from);
                };
            case FIXED -> fixed(schema);
            case ENUM -> symbol(schema.getEnumSymbols());
            case ARRAY -> items(compile(schema.getElementType()), false);
            case MAP -> items(compile(schema.getValueType()), true);
            case RECORD -> records.containsKey(schema) ? records.get(schema) : record(schema);
            case UNION -> {
                PrintStep[] branches =
                        schema.getTypes().stream().map(this::compile).toArray(PrintStep[]::new);
                yield (in, json, budget, depth) -> branches[in.readIndex(branches.length)].run(in, json, budget, depth);
            }
        };
    }

    private static PrintStep fixed(Schema schema) {
        int size = schema.getFixedSize();
        if (!AvroTypes.isUuidOnFixed(schema)) {
            return (in, json, budget, depth) -> json.writeBinary(in.readFixed(size));
        }
        return (in, json, budget, depth) -> {
            ByteBuffer bytes = ByteBuffer.wrap(in.readFixed(size));
            json.writeString(new UUID(bytes.getLong(), bytes.getLong()).toString());
        };
    }

    private static PrintStep symbol(List<String> symbols) {
        return (in, json, budget, depth) -> {
            String symbol = symbols.get(in.readIndex(symbols.size()));
            budget.spend(symbol.length(), BYTES_PER_CHAR);
            json.writeString(symbol);
        };
    }

    private static PrintStep temporal(TemporalType temporal, boolean onInt) {
        return (in, json, budget, depth) -> {
            long value = onInt ? in.readInt() : in.readLong();
            String text = temporal.format(value);
            if (text == null) {
                json.writeNumber(value);
            } else {
                budget.spend(text.length(), BYTES_PER_CHAR);
                json.writeString(text);
            }
        };
    }

    private static PrintStep decimal(DecimalType type) {
        return (in, json, budget, depth) -> {
            BigDecimal value = Decimals.read(in, type.fixedSize(), type.scale());
            long digits = Math.max(value.unscaledValue().bitLength() * 3L / 10, Math.abs((long) type.scale()));
            Limits.checkDecimalDigits(digits);
            budget.spend(digits, BYTES_PER_CHAR);
            json.writeNumber(value.toPlainString());
        };
    }

    private static PrintStep items(PrintStep item, boolean keyed) {
        return (in, json, budget, depth) -> {
            int inside = Limits.deeperValue(depth);
            if (keyed) {
                json.writeStartObject();
            } else {
                json.writeStartArray();
            }
            long index = 0;
            for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
                budget.spend(count, CHARS_PER_ITEM * BYTES_PER_CHAR);
                try {
                    for (long end = index + count; index < end; index++) {
                        if (keyed) {
                            json.writeFieldName(in.readString());
                        }
                        item.run(in, json, budget, inside);
                    }
                } catch (BadValueException e) {
                    throw e.inItem(index);
                }
            }
            if (keyed) {
                json.writeEndObject();
            } else {
                json.writeEndArray();
            }
        };
    }

    private PrintStep record(Schema schema) {
        List<Schema.Field> fields = schema.getFields();
        SerializedString[] names =
                fields.stream().map(field -> new SerializedString(field.name())).toArray(SerializedString[]::new);
        long chars = 2
                + fields.stream()
                        .mapToLong(field -> field.name().length() + 4 + CHARS_PER_ITEM)
                        .sum();
        PrintStep[] steps = new PrintStep[names.length];
        PrintStep record = (in, json, budget, depth) -> {
            int inside = Limits.deeperValue(depth);
            budget.spend(chars, BYTES_PER_CHAR);
            json.writeStartObject();
            for (int i = 0; i < steps.length; i++) {
                json.writeFieldName(names[i]);
                try {
                    steps[i].run(in, json, budget, inside);
                } catch (BadValueException e) {
                    throw e.inField(names[i].getValue());
                }
            }
            json.writeEndObject();
        };
        records.put(schema, record);
        fields.forEach(field -> steps[field.pos()] = compile(field.schema()));
        return record;
    }
}
