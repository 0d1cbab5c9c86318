package dev.landfall.input.debezium;

import dev.landfall.input.document.Document;
import dev.landfall.row.LogPlace;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.sink.SinkRecord;

/** Reads a {@link LogPlace} from Debezium's fields. */
final class LogPlaces {
    /** A binary log's name, a colon and an offset. */
    private static final Pattern BINARY_LOG = Pattern.compile(".*\\.(\\d{1,6}):(\\d{1,12})");

    /** Any number of so many digits fits a long. */
    private static final int MAX_DIGITS = 18;

    private static final int OFFSET_BITS = 40;

    /** A row's stamp has room for no later time. It is in the year 4253. */
    private static final long MAX_MICROS = (1L << 56) - 1;

    private LogPlaces() {}

    /** @param prefix what the names of the value's {@code ts_us} and {@code ts_ms} begin with */
    static LogPlace of(String position, Document value, String prefix, SinkRecord record) {
        return new LogPlace(number(position), sentMicros(value, prefix, record));
    }

    private static long number(String position) {
        if (isNumber(position)) {
            return Long.parseLong(position);
        }
        Matcher parts = BINARY_LOG.matcher(position);
        return parts.matches() ? Long.parseLong(parts.group(1)) << OFFSET_BITS | Long.parseLong(parts.group(2)) : 0;
    }

    /** As an LSN or an SCN is. A pattern for this took 2% of a worker's profile in changes-current. */
    private static boolean isNumber(String position) {
        for (int i = 0; i < position.length(); i++) {
            if (position.charAt(i) < '0' || position.charAt(i) > '9') {
                return false;
            }
        }
        return !position.isEmpty() && position.length() <= MAX_DIGITS;
    }

    private static long sentMicros(Document value, String prefix, SinkRecord record) {
        if (value.scalar(prefix + "ts_us") instanceof Long micros && micros > 0 && micros <= MAX_MICROS) {
            return micros;
        }
        Long millis = value.scalar(prefix + "ts_ms") instanceof Long own ? own : record.timestamp();
        return millis != null && millis > 0 && millis <= MAX_MICROS / 1000 ? millis * 1000 : 0;
    }
}
