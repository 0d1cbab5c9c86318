package dev.landfall.input.mapping;

import dev.landfall.base.BadValueException;
import dev.landfall.base.BinaryReader;
import dev.landfall.row.ValueText;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Kind;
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
public record Leaves(TypeOptions types, boolean asText, boolean zonedNanos) {
    /** The commonest copier. A loop over columns that tests for it saves a call through the interface. */
    public static final Mapped.Copier TEXT = state -> state.in.skipString();

    private static final int UUID_BYTES = 16;

    /** The refusal of a value that is legal at its source. */
    static BadValueException doesNotFit(String value, String why) {
        return new BadValueException(BadValueException.quote(value) + " " + why
                + "; to land the column as exact text, name it in table.text.columns");
    }

    /** Null unless the type is a date or a time. */
    @Nullable
    Mapped temporal(Schema schema) {
        return new TemporalTypes(types, asText, zonedNanos).map(schema);
    }

    Mapped map(Schema schema) {
        Mapped temporal = temporal(schema);
        if (temporal != null) {
            return temporal;
        }
        return switch (schema.getType()) {
            case BOOLEAN -> new Mapped(ColumnType.of(Kind.BOOLEAN), state -> state.in.readBoolean());
            case INT -> integer(Objects.requireNonNullElse(schema.getProp("connect.type"), ""));
            case LONG -> new Mapped(ColumnType.of(Kind.INT64), state -> state.in.readLong());
            case FLOAT -> new Mapped(ColumnType.of(Kind.FLOAT), state -> state.in.skip(Float.BYTES));
            case DOUBLE -> new Mapped(ColumnType.of(Kind.DOUBLE), state -> state.in.skip(Double.BYTES));
            case STRING -> new Mapped(ColumnType.sized(Kind.STRING, Hints.declaredTextLength(schema)), TEXT);
            case ENUM -> symbols(schema);
            case BYTES -> bytes(schema, -1);
            case FIXED -> bytes(schema, schema.getFixedSize());
            default ->
                new Mapped(
                        ColumnType.of(Kind.STRING).orNull(),
                        state -> state.flush().writeLong(0));
        };
    }

    private static Mapped integer(String connectType) {
        return switch (connectType) {
            case "int8" -> narrow(Kind.INT8, Byte.MAX_VALUE, connectType);
            case "int16" -> narrow(Kind.INT16, Short.MAX_VALUE, connectType);
            default -> new Mapped(ColumnType.of(Kind.INT32), state -> state.in.readInt());
        };
    }

    private static Mapped narrow(Kind kind, int max, String name) {
        return new Mapped(ColumnType.of(kind), state -> {
            int value = state.in.readInt();
            if (value > max || value < -max - 1) {
                throw new BadValueException(value + " does not fit the " + name + " that its schema declares");
            }
        });
    }

    private static Mapped symbols(Schema schema) {
        byte[][] symbols = schema.getEnumSymbols().stream()
                .map(symbol -> symbol.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        return new Mapped(ColumnType.of(Kind.STRING), state -> {
            int from = state.in.position();
            byte[] symbol = symbols[state.in.readIndex(symbols.length)];
            state.replace(from).writeBytes(symbol);
        });
    }

    private Mapped bytes(Schema schema, int fixedSize) {
        if (DecimalTypes.isDecimal(schema)) {
            return DecimalTypes.decimal(schema, fixedSize, asText);
        }
        if (Hints.logicalType(schema).equals("big-decimal") && fixedSize < 0) {
            return DecimalTypes.bigDecimal();
        }
        int size = fixedSize >= 0
                ? fixedSize
                : Objects.requireNonNullElse(
                        Hints.number(schema, "connect.fixed.size"), Hints.declaredTextLength(schema));
        if (Hints.logicalType(schema).equals("uuid") && size == UUID_BYTES) {
            return Mapped.printed((in, out) -> ValueText.ascii(uuid(in, fixedSize), out));
        }
        ColumnType type = ColumnType.sized(Kind.BYTES, size);
        if (fixedSize < 0) {
            return new Mapped(type, state -> state.in.skip(state.in.readLength()));
        }
        return new Mapped(type, state -> {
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
