package dev.landfall.destination.landing;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a table's files are named: {@code LOAD00000001} and {@code 20250121-083015000} for loaders, the same in a folder for
 * each load, or {@code orders-000000000001} for engines that query in place.
 */
public enum LandingLayout {
    LANDING,
    PARTITIONED,
    SNAPSHOTS;

    private static final DateTimeFormatter CHANGE_NAME =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter LOAD_FOLDER = DateTimeFormatter.ofPattern(
                    "'snapshot='uuuuMMdd'T'HHmmss'Z/'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Pattern LOAD_FILE = Pattern.compile("LOAD([0-9A-Fa-f]{1,15})\\..*");
    private static final Pattern CHANGE_FILE = Pattern.compile("(\\d{8}-\\d{9})\\..*");
    private static final Pattern PARTITIONED_FILE = Pattern.compile(".*-(\\d{12})\\.[a-z.]+");
    private static final Pattern IN_LOAD_FOLDER = Pattern.compile(
            "(?s)(?:.*/)?(snapshot=\\d{8}T\\d{6}Z/)(?:" + LOAD_FILE.pattern() + "|" + CHANGE_FILE.pattern() + ")");

    /** Loaders take files in the order of their names. Engines that query partitions take all at once. */
    boolean isOrdered() {
        return this != PARTITIONED;
    }

    String asSetting() {
        return "layout=" + name().toLowerCase(Locale.ROOT);
    }

    /** The ledger's key for a folder's series. */
    String ledgerKey(FileSeries series) {
        return name().toLowerCase(Locale.ROOT) + (series == FileSeries.CHANGES ? "Changes" : "Data");
    }

    /** Whether the series' numbers are times in milliseconds. Otherwise they count from 1. */
    boolean isNamedByTime(FileSeries series) {
        return isOrdered() && series == FileSeries.CHANGES;
    }

    /** With no suffix. */
    String fileName(String folder, FileSeries series, long number) {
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
    long numberOf(String key, FileSeries series) {
        Matcher match = (this == PARTITIONED
                        ? PARTITIONED_FILE
                        : series == FileSeries.CHANGES ? CHANGE_FILE : LOAD_FILE)
                .matcher(key.substring(key.lastIndexOf('/') + 1));
        if (!match.matches()) {
            return 0;
        }
        return isNamedByTime(series)
                ? millisOf(match.group(1), CHANGE_NAME)
                : Long.parseLong(match.group(1), this == PARTITIONED ? 10 : 16);
    }

    /** The folder of a load that began then, ending in a slash. */
    static String loadFolder(long startMillis) {
        return LOAD_FOLDER.format(Instant.ofEpochMilli(startMillis));
    }

    /** The load folder that a file is in, ending in a slash. Empty if it is in none. */
    static String loadFolderOf(String key) {
        Matcher match = IN_LOAD_FOLDER.matcher(key);
        return match.matches() ? match.group(1) : "";
    }

    /** The time that a file's load folder is named after, or 0 if it is in none. */
    static long loadStartOf(String key) {
        String folder = loadFolderOf(key);
        return folder.isEmpty() ? 0 : millisOf(folder, LOAD_FOLDER);
    }

    private static long millisOf(String text, DateTimeFormatter format) {
        try {
            return LocalDateTime.parse(text, format).toInstant(ZoneOffset.UTC).toEpochMilli();
        } catch (DateTimeParseException e) {
            return 0;
        }
    }
}
