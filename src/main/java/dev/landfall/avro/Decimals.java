package dev.landfall.avro;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Reads and writes Avro's decimals: the unscaled value in big-endian two's complement. A negative {@code fixedSize}
 * means that the decimal is stored as bytes, with a length.
 */
public final class Decimals {
    private Decimals() {}

    /** Gives the same number with {@code scale} digits after the point, or refuses. It never rounds. */
    public static BigDecimal rescale(BigDecimal value, int scale) {
        if (value.signum() == 0) {
            return BigDecimal.valueOf(0, scale);
        }
        long addedDigits = (long) scale - value.scale();
        Limits.checkDecimalDigits(addedDigits + value.precision());
        if (-addedDigits < value.precision()) {
            BigDecimal rescaled = value.setScale(scale, RoundingMode.DOWN);
            if (rescaled.compareTo(value) == 0) {
                return rescaled;
            }
        }
        throw new BadValueException(BadValueException.quote(value) + " would have to be rounded to scale " + scale);
    }

    public static void write(BigInteger unscaled, int fixedSize, BinaryWriter out) {
        byte[] bytes = unscaled.toByteArray();
        if (fixedSize < 0) {
            out.writeBytes(bytes);
            return;
        }
        if (bytes.length > fixedSize) {
            throw new BadValueException(
                    "the decimal needs " + bytes.length + " bytes, but its schema has room for " + fixedSize);
        }
        for (int i = bytes.length; i < fixedSize; i++) {
            out.writeByte(bytes[0] >> 7);
        }
        out.writeRaw(bytes);
    }

    public static BigDecimal read(BinaryReader in, int fixedSize, int scale) {
        int length = fixedSize < 0 ? in.readLength() : fixedSize;
        int from = in.skip(length);
        byte[] bytes = in.array();
        if (length == 0) {
            throw new BadValueException("a decimal has no bytes");
        }
        if (length > Long.BYTES) {
            return new BigDecimal(new BigInteger(bytes, from, length), scale);
        }
        long unscaled = bytes[from];
        for (int i = 1; i < length; i++) {
            unscaled = unscaled << 8 | (bytes[from + i] & 0xff);
        }
        return BigDecimal.valueOf(unscaled, scale);
    }
}
