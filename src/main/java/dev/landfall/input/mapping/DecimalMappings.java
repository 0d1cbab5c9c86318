package dev.landfall.input.mapping;

import dev.landfall.avro.Decimals;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.input.document.SchemaProperties;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import org.apache.avro.Schema;

/** Maps the decimals of Avro and Connect. None is ever rounded. */
public final class DecimalMappings {
    /** What Confluent's converter writes when Connect gives no precision. */
    private static final int UNKNOWN_PRECISION = 64;

    private static final int MAX_LONG_DIGITS = 18;

    private DecimalMappings() {}

    static boolean isDecimal(Schema schema) {
        return SchemaProperties.logicalType(schema).equals("decimal")
                || SchemaProperties.name(schema).equals("org.apache.kafka.connect.data.Decimal");
    }

    /** Avro's {@code big-decimal}: bytes that hold the unscaled value and then the scale. */
    static ColumnMapping bigDecimal() {
        return ColumnMapping.printed((in, out) -> {
            int from = in.skip(in.readLength());
            BinaryReader parts = new BinaryReader().reset(in.array(), from, in.position());
            BigInteger unscaled = Decimals.read(parts, -1, 0).unscaledValue();
            ValueText.ascii(digits(new BigDecimal(unscaled, parts.readInt())), out);
        });
    }

    /**
     * @param fixedSize negative for bytes with a length
     * @param sourcePrecision the precision to use if the schema gives none; 0 if that is unknown too
     */
    static ColumnMapping decimal(Schema schema, int fixedSize, int sourcePrecision, boolean asText) {
        int scale = Objects.requireNonNullElse(SchemaProperties.number(schema, "scale"), 0);
        int declared = declaredPrecision(schema, sourcePrecision);
        // Oracle allows a negative scale, and one above the precision. Parquet allows neither.
        long precision = Math.max(scale, declared == 0 ? ColumnType.MAX_PRECISION : declared - Math.min(0L, scale));
        if (asText || precision > ColumnType.MAX_PRECISION || scale < -ColumnType.MAX_PRECISION) {
            return ColumnMapping.printed(
                    (in, out) -> ValueText.ascii(digits(Decimals.read(in, fixedSize, scale)), out));
        }
        ColumnType type = ColumnType.decimal((int) precision, Math.max(0, scale));
        BigInteger bound = BigInteger.TEN.pow(type.size());
        long longBound = type.size() > MAX_LONG_DIGITS ? Long.MAX_VALUE : bound.longValue();
        return new ColumnMapping(type, context -> {
            BinaryReader in = context.in;
            int start = in.position();
            if (fixedSize < 0 && scale >= 0) {
                int length = in.readLength();
                int from = in.skip(length);
                if (length > 0
                        && length < Long.BYTES
                        && Math.abs(ValueText.signedLong(in.array(), from, length)) < longBound) {
                    return;
                }
                in.seek(start);
            }
            BigDecimal value = Decimals.read(in, fixedSize, scale);
            BigInteger unscaled = value.setScale(type.scale()).unscaledValue();
            if (unscaled.abs().compareTo(bound) >= 0) {
                throw ColumnMapping.doesNotFit(
                        digits(value), "does not fit decimal(" + type.size() + "," + type.scale() + ")");
            }
            context.replace(start).writeBytes(unscaled.toByteArray());
        });
    }

    private static int declaredPrecision(Schema schema, int otherwise) {
        for (String key : new String[] {"precision", "connect.decimal.precision"}) {
            Integer precision = SchemaProperties.number(schema, key);
            if (precision != null && precision > 0 && precision != UNKNOWN_PRECISION) {
                return precision;
            }
        }
        return otherwise;
    }

    /** The plain text of a decimal, unless it is too long to print. */
    public static String digits(BigDecimal value) {
        long mostDigits = value.unscaledValue().bitLength() * 3L / 10 + Math.abs((long) value.scale());
        if (mostDigits > Limits.DECIMAL_DIGITS) {
            throw new BadValueException("the decimal has more than " + Limits.DECIMAL_DIGITS + " digits");
        }
        return value.toPlainString();
    }
}
