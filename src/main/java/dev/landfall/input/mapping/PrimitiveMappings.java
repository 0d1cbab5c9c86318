package dev.landfall.input.mapping;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.input.document.SchemaProperties;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Maps the Avro types that hold no others.
 *
 * @param asText whether dates, times and decimals become text, so that none is out of range
 */
record PrimitiveMappings(TypeOptions types, SourceTypes sourceTypes, boolean asText) {

    private static final int UUID_BYTES = 16;

    /** Null unless the type is a date, a time, or one of the producer's own. */
    @Nullable
    ColumnMapping special(Schema schema) {
        TemporalMappings times = new TemporalMappings(types, asText);
        ColumnMapping standard = times.map(schema);
        return standard != null ? standard : sourceTypes.map(schema, times);
    }

    ColumnMapping map(Schema schema) {
        ColumnMapping special = special(schema);
        if (special != null) {
            return special;
        }
        return switch (schema.getType()) {
            case BOOLEAN -> new ColumnMapping(ColumnType.of(ColumnKind.BOOLEAN), context -> context.in.readBoolean());
            case INT -> integer(Objects.requireNonNullElse(schema.getProp("connect.type"), ""));
            case LONG -> new ColumnMapping(ColumnType.of(ColumnKind.INT64), context -> context.in.readLong());
            case FLOAT -> new ColumnMapping(ColumnType.of(ColumnKind.FLOAT), context -> context.in.skip(Float.BYTES));
            case DOUBLE ->
                new ColumnMapping(ColumnType.of(ColumnKind.DOUBLE), context -> context.in.skip(Double.BYTES));
            case STRING ->
                new ColumnMapping(
                        ColumnType.sized(ColumnKind.STRING, sourceTypes.declaredLength(schema)),
                        context -> context.in.skipString());
            case ENUM -> symbols(schema);
            case BYTES -> bytes(schema, -1);
            case FIXED -> bytes(schema, schema.getFixedSize());
            default ->
                new ColumnMapping(
                        ColumnType.of(ColumnKind.STRING).orNull(),
                        context -> context.flush().writeLong(0));
        };
    }

    private static ColumnMapping integer(String connectType) {
        return switch (connectType) {
            case "int8" -> narrow(ColumnKind.INT8, Byte.MAX_VALUE, connectType);
            case "int16" -> narrow(ColumnKind.INT16, Short.MAX_VALUE, connectType);
            default -> new ColumnMapping(ColumnType.of(ColumnKind.INT32), context -> context.in.readInt());
        };
    }

    private static ColumnMapping narrow(ColumnKind kind, int max, String name) {
        return new ColumnMapping(ColumnType.of(kind), context -> {
            int value = context.in.readInt();
            if (value > max || value < -max - 1) {
                throw new BadValueException(value + " does not fit the " + name + " that its schema declares");
            }
        });
    }

    private static ColumnMapping symbols(Schema schema) {
        byte[][] symbols = schema.getEnumSymbols().stream()
                .map(symbol -> symbol.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        return new ColumnMapping(ColumnType.of(ColumnKind.STRING), context -> {
            int from = context.in.position();
            byte[] symbol = symbols[context.in.readIndex(symbols.length)];
            context.replace(from).writeBytes(symbol);
        });
    }

    private ColumnMapping bytes(Schema schema, int fixedSize) {
        if (DecimalMappings.isDecimal(schema)) {
            return DecimalMappings.decimal(schema, fixedSize, sourceTypes.declaredPrecision(schema), asText);
        }
        if (SchemaProperties.logicalType(schema).equals("big-decimal") && fixedSize < 0) {
            return DecimalMappings.bigDecimal();
        }
        int size = fixedSize >= 0
                ? fixedSize
                : Objects.requireNonNullElse(
                        SchemaProperties.number(schema, "connect.fixed.size"), sourceTypes.declaredLength(schema));
        if (SchemaProperties.logicalType(schema).equals("uuid") && size == UUID_BYTES) {
            return ColumnMapping.printed((in, out) -> ValueText.ascii(uuid(in, fixedSize), out));
        }
        ColumnType type = ColumnType.sized(ColumnKind.BYTES, size);
        if (fixedSize < 0) {
            return new ColumnMapping(type, context -> context.in.skip(context.in.readLength()));
        }
        return new ColumnMapping(type, context -> {
            context.flush().writeLong(fixedSize);
            context.in.skip(fixedSize);
        });
    }

    private static String uuid(BinaryReader in, int fixedSize) {
        ByteBuffer bytes = ByteBuffer.wrap(fixedSize < 0 ? in.readBytes() : in.readFixed(fixedSize));
        if (bytes.remaining() != UUID_BYTES) {
            throw new BadValueException("a UUID has " + bytes.remaining() + " bytes, not " + UUID_BYTES);
        }
        return new UUID(bytes.getLong(), bytes.getLong()).toString();
    }
}
