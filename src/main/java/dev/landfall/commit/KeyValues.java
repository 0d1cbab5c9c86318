package dev.landfall.commit;

import dev.landfall.avro.BinaryReader;
import dev.landfall.avro.BinaryWriter;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.Kind;
import dev.landfall.table.Structure;
import dev.landfall.table.ValueText;
import dev.landfall.table.Values;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Puts the key of a key-only delete into a table's columns, whose types may differ from those of the record's key. */
final class KeyValues {
    private static final int DOUBLE_EXACT_BITS = 53;

    private KeyValues() {}

    /** Whether the table has each of the key's columns and can hold its value exactly. It leaves {@code in} unmoved. */
    static boolean fit(List<Field> key, BinaryReader in, Structure table) {
        int start = in.position();
        BinaryWriter scratch = new BinaryWriter(32);
        boolean fit = key.stream().allMatch(field -> {
            int column = table.indexOf(field.name());
            return column >= 0
                    && convert(field.type(), in, table.columns().get(column).type(), scratch);
        });
        in.seek(start);
        return fit;
    }

    /** Reads and writes a nullable value. False if the column cannot hold it exactly. */
    static boolean convert(ColumnType from, BinaryReader in, ColumnType to, BinaryWriter out) {
        boolean present = in.readLong() != 0;
        out.writeLong(present ? 1 : 0);
        if (!present) {
            return true;
        }
        if (from.required().equals(to.required()) || (from.kind() == Kind.BYTES && to.kind() == Kind.BYTES)) {
            Values.copy(from.required(), in, out);
            return true;
        }
        BinaryWriter text = new BinaryWriter(32);
        ValueText.of(from).print(in, text);
        if (to.kind() == Kind.STRING) {
            out.writeBytes(text.array(), 0, text.size());
            return true;
        }
        String digits = new String(text.array(), 0, text.size(), StandardCharsets.UTF_8);
        return from.kind() != Kind.BYTES
                && digits.matches("0|-?[1-9]\\d{0,37}")
                && writeWhole(new BigInteger(digits), to, out);
    }

    private static boolean writeWhole(BigInteger value, ColumnType to, BinaryWriter out) {
        if (to.kind() == Kind.DECIMAL) {
            BigInteger unscaled = value.multiply(BigInteger.TEN.pow(to.scale()));
            out.writeBytes(unscaled.toByteArray());
            return unscaled.abs().compareTo(BigInteger.TEN.pow(to.size())) < 0;
        }
        if (to.kind() == Kind.DOUBLE) {
            out.writeDouble(value.doubleValue());
            return value.bitLength() <= DOUBLE_EXACT_BITS;
        }
        out.writeLong(value.longValue());
        return value.bitLength()
                < switch (to.kind()) {
                    case INT8 -> Byte.SIZE;
                    case INT16 -> Short.SIZE;
                    case INT32 -> Integer.SIZE;
                    case INT64 -> Long.SIZE;
                    default -> 0;
                };
    }
}
