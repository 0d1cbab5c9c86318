package dev.landfall.avro;

import dev.landfall.base.Limits;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The precision, scale and size of an Avro decimal. {@code fixedSize} is -1 for a decimal stored as bytes. */
public record DecimalType(int precision, int scale, int fixedSize) {

    /** Unlike Avro's own class it takes a negative scale, which Connect schemas may have. */
    public static @Nullable DecimalType of(Schema schema) {
        boolean fixed = schema.getType() == Schema.Type.FIXED;
        if (!(fixed || schema.getType() == Schema.Type.BYTES) || !"decimal".equals(schema.getProp("logicalType"))) {
            return null;
        }
        return new DecimalType(
                schema.getObjectProp("precision") instanceof Number precision
                        ? precision.intValue()
                        : Limits.DECIMAL_DIGITS,
                schema.getObjectProp("scale") instanceof Number scale ? scale.intValue() : 0,
                fixed ? schema.getFixedSize() : -1);
    }

    @Override
    public String toString() {
        return "decimal(" + precision + "," + scale + ")";
    }
}
