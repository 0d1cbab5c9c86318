package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a table's files are named: {@code LOAD00000001} and {@code 20250121-083015000} for loaders, or {@code
 * orders-000000000001} for engines that query in place.
 */
public enum LandingLayout {
    LANDING,
    PARTITIONED;

    private static final DateTimeFormatter CHANGE_NAME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern LOAD_FILE = Pattern.compile("LOAD([0-9A-Fa-f]{1,15})\\..*");
    private static final Pattern CHANGE_FILE = Pattern.compile("(\\d{8}-\\d{9})\\..*");
    private static final Pattern PARTITIONED_FILE = Pattern.compile(".*-(\\d{12})\\.[a-z.]+");

    /** Loaders take files in the order of their names. Engines that query partitions take all at once. */
    boolean isOrdered() {
        return this == LANDING;
    }

    String asSetting() {
        return "layout=" + name().toLowerCase(Locale.ROOT);
    }

    /** The ledger's key for a folder's series. */
    String ledgerKey(FileSeries series) {
        return name().toLowerCase(Locale.ROOT) + (series == FileSeries.CHANGES ? "Changes" : "Data");
    }

    /** Gives out the next name, with no suffix, and raises the series' counter from the ledger. */
    String nextName(ObjectNode counter, String folder, FileSeries series, long nowMillis) {
        long number = counter.path("last").asLong() + 1;
        if (this == LANDING && series == FileSeries.CHANGES) {
            number = Math.max(number, nowMillis);
        }
        counter.put("last", number);
        if (this == PARTITIONED) {
            // Engines pass over files that start with an underscore.
            return folder.replaceFirst("^_+", "") + String.format(Locale.ROOT, "-%012d", number);
        }
        return series == FileSeries.CHANGES
                ? CHANGE_NAME.format(Instant.ofEpochMilli(number))
                : String.format(Locale.ROOT, "LOAD%08X", number);
    }

    String dfmName(String name) {
        return (this == PARTITIONED ? "_" : "") + name + ".dfm";
    }

    /** The place in its series of a file that was there before the ledger, or 0 if it has none. */
    long numberOf(String fileName, FileSeries series) {
        Matcher match = (this == PARTITIONED
                        ? PARTITIONED_FILE
                        : series == FileSeries.CHANGES ? CHANGE_FILE : LOAD_FILE)
                .matcher(fileName);
        if (!match.matches()) {
            return 0;
        }
        if (this == PARTITIONED || series == FileSeries.DATA) {
            return Long.parseLong(match.group(1), this == PARTITIONED ? 10 : 16);
        }
        try {
            return LocalDateTime.parse(match.group(1), CHANGE_NAME)
                    .toInstant(ZoneOffset.UTC)
                    .toEpochMilli();
        } catch (DateTimeParseException e) {
            return 0;
        }
    }
}
