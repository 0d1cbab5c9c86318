package dev.landfall.input.debezium;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.input.document.AvroDocument;
import dev.landfall.input.document.SchemaProperties;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a date or time that Debezium sends as a struct of its parts, as ISO-8601 text. The text may be no real date. */
final class StructuredTime {
    private StructuredTime() {}

    /** MySQL's TIME comes as a duration, since it can be negative or longer than a day. */
    static boolean isTimeAsDuration(Schema record) {
        return SchemaProperties.name(record).equals("io.debezium.time.StructuredDuration")
                && DebeziumTypes.sourceType(record).equals("TIME");
    }

    /** Reads such a time. Each of its parts has the sign. */
    static String readDuration(Schema record, BinaryReader in) {
        Map<String, Long> parts = new HashMap<>();
        readParts(record, in, parts);
        parts.merge("hours", 24 * parts.getOrDefault("days", 0L), Long::sum);
        boolean negative = parts.values().stream().anyMatch(part -> part < 0);
        parts.replaceAll((name, part) -> Math.abs(part));
        return (negative ? "-" : "") + format("%02d:%02d:%02d.%09d", parts, "hours", "minutes", "seconds", "nanos");
    }

    /** Fills in the numbers, and gives the special value if there is one. */
    private static @Nullable String readParts(Schema record, BinaryReader in, Map<String, Long> parts) {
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
        return special;
    }

    static String read(Schema record, BinaryReader in) {
        Map<String, Long> parts = new HashMap<>();
        String special = readParts(record, in, parts);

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
