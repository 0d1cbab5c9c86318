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
public record PrimitiveMappings(TypeOptions types, boolean asText, boolean zonedNanos) {
    /** The commonest copier. A loop over columns that tests for it saves a call through the interface. */
    public static final ColumnMapping.Copier TEXT = state -> state.in.skipString();

    private static final int UUID_BYTES = 16;

    /** The refusal of a value that is legal at its source. */
    static BadValueException doesNotFit(String value, String why) {
        return new BadValueException(BadValueException.quote(value) + " " + why
                + "; to land the column as exact text, name it in table.text.columns");
    }

    /** Null unless the type is a date or a time. */
    @Nullable
    ColumnMapping temporal(Schema schema) {
        return new TemporalMappings(types, asText, zonedNanos).map(schema);
    }

    ColumnMapping map(Schema schema) {
        ColumnMapping temporal = temporal(schema);
        if (temporal != null) {
            return temporal;
        }
        return switch (schema.getType()) {
            case BOOLEAN -> new ColumnMapping(ColumnType.of(ColumnKind.BOOLEAN), state -> state.in.readBoolean());
            case INT -> integer(Objects.requireNonNullElse(schema.getProp("connect.type"), ""));
            case LONG -> new ColumnMapping(ColumnType.of(ColumnKind.INT64), state -> state.in.readLong());
            case FLOAT -> new ColumnMapping(ColumnType.of(ColumnKind.FLOAT), state -> state.in.skip(Float.BYTES));
            case DOUBLE -> new ColumnMapping(ColumnType.of(ColumnKind.DOUBLE), state -> state.in.skip(Double.BYTES));
            case STRING ->
                new ColumnMapping(
                        ColumnType.sized(ColumnKind.STRING, SchemaProperties.declaredTextLength(schema)), TEXT);
            case ENUM -> symbols(schema);
            case BYTES -> bytes(schema, -1);
            case FIXED -> bytes(schema, schema.getFixedSize());
            default ->
                new ColumnMapping(
                        ColumnType.of(ColumnKind.STRING).orNull(),
                        state -> state.flush().writeLong(0));
        };
    }

    private static ColumnMapping integer(String connectType) {
        return switch (connectType) {
            case "int8" -> narrow(ColumnKind.INT8, Byte.MAX_VALUE, connectType);
            case "int16" -> narrow(ColumnKind.INT16, Short.MAX_VALUE, connectType);
            default -> new ColumnMapping(ColumnType.of(ColumnKind.INT32), state -> state.in.readInt());
        };
    }

    private static ColumnMapping narrow(ColumnKind kind, int max, String name) {
        return new ColumnMapping(ColumnType.of(kind), state -> {
            int value = state.in.readInt();
            if (value > max || value < -max - 1) {
                throw new BadValueException(value + " does not fit the " + name + " that its schema declares");
            }
        });
    }

    private static ColumnMapping symbols(Schema schema) {
        byte[][] symbols = schema.getEnumSymbols().stream()
                .map(symbol -> symbol.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        return new ColumnMapping(ColumnType.of(ColumnKind.STRING), state -> {
            int from = state.in.position();
            byte[] symbol = symbols[state.in.readIndex(symbols.length)];
            state.replace(from).writeBytes(symbol);
        });
    }

    private ColumnMapping bytes(Schema schema, int fixedSize) {
        if (DecimalMappings.isDecimal(schema)) {
            return DecimalMappings.decimal(schema, fixedSize, asText);
        }
        if (SchemaProperties.logicalType(schema).equals("big-decimal") && fixedSize < 0) {
            return DecimalMappings.bigDecimal();
        }
        int size = fixedSize >= 0
                ? fixedSize
                : Objects.requireNonNullElse(
                        SchemaProperties.number(schema, "connect.fixed.size"),
                        SchemaProperties.declaredTextLength(schema));
        if (SchemaProperties.logicalType(schema).equals("uuid") && size == UUID_BYTES) {
            return ColumnMapping.printed((in, out) -> ValueText.ascii(uuid(in, fixedSize), out));
        }
        ColumnType type = ColumnType.sized(ColumnKind.BYTES, size);
        if (fixedSize < 0) {
            return new ColumnMapping(type, state -> state.in.skip(state.in.readLength()));
        }
        return new ColumnMapping(type, state -> {
            state.flush().writeLong(fixedSize);
            state.in.skip(fixedSize);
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
