package dev.landfall.input;

import dev.landfall.avro.BadValueException;
import dev.landfall.avro.BinaryReader;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.Schema;

/** Reads a date or time that Debezium sends as a struct of its parts, as ISO-8601 text. The text may be no real date. */
final class StructuredTime {
    private StructuredTime() {}

    static String read(Schema record, BinaryReader in) {
        Map<String, Long> parts = new HashMap<>();
        String special = null;
        for (Schema.Field field : record.getFields()) {
            Schema type = AvroDocument.branch(field.schema(), in);
            switch (type.getType()) {
                case NULL -> parts.remove(field.name());
                case INT, LONG -> parts.put(field.name(), in.readLong());
                case STRING -> {
                    String text = in.readString();
                    special = field.name().equals("specialValue") ? text : special;
                }
                default -> throw new BadValueException("it has Debezium's name for a time, but other fields");
            }
        }
        if (special != null) {
            return special.replace("POSITIVE_INFINITY", "infinity").replace("NEGATIVE_INFINITY", "-infinity");
        }
        String date = record.getField("year") == null ? "" : format("%04d-%02d-%02d", parts, "year", "month", "day");
        String time = record.getField("hour") == null
                ? ""
                : format("%02d:%02d:%02d.%09d", parts, "hour", "minute", "second", "nanos");
        return date
                + (date.isEmpty() || time.isEmpty() ? "" : "T")
                + time
                + offset(parts.getOrDefault("offsetSeconds", 0L), record);
    }

    private static String offset(long seconds, Schema record) {
        long size = Math.abs(seconds);
        return record.getField("offsetSeconds") == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        "%s%02d:%02d:%02d",
                        seconds < 0 ? "-" : "+",
                        size / 3600,
                        size / 60 % 60,
                        size % 60);
    }

    private static String format(String pattern, Map<String, Long> parts, String... names) {
        Object[] values = new Object[names.length];
        for (int i = 0; i < names.length; i++) {
            values[i] = parts.getOrDefault(names[i], 0L);
        }
        return String.format(Locale.ROOT, pattern, values);
    }
}
