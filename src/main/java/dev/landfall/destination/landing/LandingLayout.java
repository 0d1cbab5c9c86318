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

/** How the files of a table's folder are named. Each folder has one rising series of names. */
public enum LandingLayout {
    LANDING,
    PARTITIONED;

    private static final DateTimeFormatter CHANGE_NAME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern LOAD_FILE = Pattern.compile("LOAD([0-9A-Fa-f]{1,15})\\..*");
    private static final Pattern CHANGE_FILE = Pattern.compile("(\\d{8}-\\d{9})\\..*");
    private static final Pattern PARTITIONED_FILE = Pattern.compile(".*-(\\d{12})\\.[a-z.]+");

    /** The ledger's key for a folder's series. */
    public String series(boolean changes) {
        return name().toLowerCase(Locale.ROOT) + (changes ? "Changes" : "Data");
    }

    /** Gives out the next name of {@code series}, with no suffix. */
    public String nextName(ObjectNode series, String folder, boolean changes, long nowMillis) {
        long number = series.path("last").asLong() + 1;
        if (this == LANDING && changes) {
            number = Math.max(number, nowMillis);
        }
        series.put("last", number);
        if (this == PARTITIONED) {
            // Engines pass over files that start with an underscore.
            return folder.replaceFirst("^_+", "") + String.format(Locale.ROOT, "-%012d", number);
        }
        return changes
                ? CHANGE_NAME.format(Instant.ofEpochMilli(number))
                : String.format(Locale.ROOT, "LOAD%08X", number);
    }

    String dfmName(String name) {
        return (this == PARTITIONED ? "_" : "") + name + ".dfm";
    }

    /** The place in its series of a file that was there before the ledger, or 0 if it has none. */
    public long numberOf(String fileName, boolean changes) {
        Matcher match = (this == PARTITIONED ? PARTITIONED_FILE : changes ? CHANGE_FILE : LOAD_FILE).matcher(fileName);
        if (!match.matches()) {
            return 0;
        }
        if (this == PARTITIONED || !changes) {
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
