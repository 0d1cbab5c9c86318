package dev.landfall.row.value;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HexFormat;

/** Types and encoded values from the cells of a table of cases. It uses the JDK's parsers, not the code under test. */
final class Values {
    private Values() {}

    /** @param name a kind, or {@code DECIMAL(precision,scale)} */
    static ColumnType type(String name) {
        String[] parts = name.split("[(,)]");
        return parts.length == 1
                ? ColumnType.of(ColumnKind.valueOf(name))
                : ColumnType.decimal(Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
    }

    /** @param literal hex for bytes, and ISO-8601 for dates and times */
    static byte[] encode(ColumnType type, String literal) {
        BinaryWriter out = new BinaryWriter();
        switch (type.kind()) {
            case BOOLEAN -> out.writeBoolean(Boolean.parseBoolean(literal));
            case INT8, INT16, INT32, INT64 -> out.writeLong(Long.parseLong(literal));
            case FLOAT -> out.writeFloat(Float.parseFloat(literal));
            case DOUBLE -> out.writeDouble(Double.parseDouble(literal));
            case DECIMAL ->
                out.writeBytes(new BigDecimal(literal)
                        .setScale(type.scale())
                        .unscaledValue()
                        .toByteArray());
            case STRING, JSON -> out.writeString(literal);
            case BYTES -> out.writeBytes(HexFormat.of().parseHex(literal));
            case DATE -> out.writeLong(LocalDate.parse(literal).toEpochDay());
            case TIME_MICROS -> out.writeLong(LocalTime.parse(literal).toNanoOfDay() / 1000);
            case TIME_NANOS -> out.writeLong(LocalTime.parse(literal).toNanoOfDay());
            case TIMESTAMP_MICROS, LOCAL_TIMESTAMP_MICROS -> {
                LocalDateTime time = LocalDateTime.parse(literal);
                out.writeLong(time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.getNano() / 1000);
            }
            case TIMESTAMP_NANOS, LOCAL_TIMESTAMP_NANOS ->
                NanoTimestamps.write(LocalDateTime.parse(literal).toInstant(ZoneOffset.UTC), out);
            default -> throw new IllegalArgumentException("No literal for " + type.kind());
        }
        return out.toByteArray();
    }

    static BinaryReader reader(byte[] encoded) {
        return new BinaryReader().reset(encoded, 0, encoded.length);
    }
}
