package dev.landfall.avro;

import dev.landfall.avro.Transcoder.CopyStep;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Type;
import org.jspecify.annotations.Nullable;

/** Rewrites a value that holds no other value as one of another type, if it stays the same value. */
final class TypePromotions {
    private TypePromotions() {}

    /** Null if no value of the one type is a value of the other. */
    static @Nullable CopyStep between(Schema from, Schema to, boolean useEnumDefault) {
        DecimalType fromDecimal = DecimalType.of(from);
        DecimalType toDecimal = DecimalType.of(to);
        if (fromDecimal != null && toDecimal != null) {
            return decimal(fromDecimal, toDecimal);
        }
        if (TemporalType.of(from) != null
                && TemporalType.of(to) != null
                && TemporalType.of(from) != TemporalType.of(to)) {
            return null;
        }
        return switch (from.getType()) {
            case NULL -> to.getType() == Type.NULL ? (in, out, budget, depth) -> {} : null;
            case BOOLEAN ->
                to.getType() == Type.BOOLEAN ? (in, out, budget, depth) -> out.writeBoolean(in.readBoolean()) : null;
            case INT, LONG -> integer(from.getType() == Type.INT, to.getType());
            case FLOAT, DOUBLE -> floating(from.getType() == Type.FLOAT, to.getType());
            case ENUM -> {
                List<String> symbols = from.getEnumSymbols();
                yield text(in -> symbols.get(in.readIndex(symbols.size())), to, useEnumDefault);
            }
            case STRING ->
                to.getType() == Type.STRING || (to.getType() == Type.BYTES && toDecimal == null)
                        ? TypePromotions::copyString
                        : text(BinaryReader::readString, to, useEnumDefault);
            case BYTES, FIXED -> bytes(from, to);
            default -> null;
        };
    }

    static void copyString(BinaryReader in, BinaryWriter out, Budget budget, int depth) {
        int from = in.skipString();
        out.writeBytes(in.array(), from, in.position() - from);
    }

    private static CopyStep decimal(DecimalType from, DecimalType to) {
        return (in, out, budget, depth) -> {
            BigDecimal value = Decimals.read(in, from.fixedSize(), from.scale());
            budget.spend(Math.abs((long) to.scale() - from.scale()) + Math.max(to.fixedSize(), 0), 8);
            BigDecimal rescaled = from.scale() == to.scale() ? value : Decimals.rescale(value, to.scale());
            Decimals.write(rescaled.unscaledValue(), to.fixedSize(), out);
        };
    }

    private static @Nullable CopyStep integer(boolean fromInt, Type to) {
        if (to != Type.INT && to != Type.LONG && to != Type.FLOAT && to != Type.DOUBLE) {
            return null;
        }
        return (in, out, budget, depth) -> {
            long value = fromInt ? in.readInt() : in.readLong();
            if (to == Type.FLOAT || to == Type.DOUBLE) {
                requireFit(value != Long.MAX_VALUE && (long) (double) value == value, value, to);
                writeFloating((double) value, to, out);
            } else {
                requireFit(to == Type.LONG || value == (int) value, value, to);
                out.writeLong(value);
            }
        };
    }

    private static @Nullable CopyStep floating(boolean fromFloat, Type to) {
        return to != Type.FLOAT && to != Type.DOUBLE
                ? null
                : (in, out, budget, depth) -> writeFloating(fromFloat ? in.readFloat() : in.readDouble(), to, out);
    }

    private static void writeFloating(double value, Type to, BinaryWriter out) {
        if (to == Type.DOUBLE) {
            out.writeDouble(value);
        } else {
            requireFit((float) value == value || Double.isNaN(value), value, to);
            out.writeFloat((float) value);
        }
    }

    private static void requireFit(boolean fits, Number value, Type to) {
        if (!fits) {
            throw new BadValueException(value + " does not fit the other schema's " + to.getName() + " exactly");
        }
    }

    private static @Nullable CopyStep text(Function<BinaryReader, String> reader, Schema to, boolean useEnumDefault) {
        if (to.getType() == Type.STRING) {
            return (in, out, budget, depth) -> {
                String text = reader.apply(in);
                budget.spend(text.length(), 4);
                out.writeString(text);
            };
        }
        if (to.getType() != Type.ENUM) {
            return null;
        }
        String fallback = useEnumDefault ? to.getEnumDefault() : null;
        return (in, out, budget, depth) -> {
            String symbol = reader.apply(in);
            if (!to.hasEnumSymbol(symbol) && fallback == null) {
                throw AvroTypes.mismatch(AvroTypes.describe(to), symbol);
            }
            out.writeLong(to.getEnumOrdinal(to.hasEnumSymbol(symbol) ? symbol : fallback));
        };
    }

    private static @Nullable CopyStep bytes(Schema from, Schema to) {
        boolean fromFixed = from.getType() == Type.FIXED;
        boolean toFixed = to.getType() == Type.FIXED;
        if (to.getType() == Type.STRING && !fromFixed && DecimalType.of(from) == null) {
            return TypePromotions::copyString;
        }
        if (!toFixed && to.getType() != Type.BYTES) {
            return null;
        }
        return (in, out, budget, depth) -> {
            int length = fromFixed ? from.getFixedSize() : in.readLength();
            int at = in.skip(length);
            if (!toFixed) {
                out.writeLong(length);
            } else if (length != to.getFixedSize()) {
                throw new BadValueException(
                        "the other schema calls for exactly " + to.getFixedSize() + " bytes, not " + length);
            }
            out.writeRaw(in.array(), at, length);
        };
    }
}
