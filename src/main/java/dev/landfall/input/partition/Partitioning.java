package dev.landfall.input.partition;

import dev.landfall.base.BadValueException;
import dev.landfall.row.Row;
import dev.landfall.table.PathNames;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code partition.by} setting: which folders below its table's a row goes to. */
public final class Partitioning {
    private static final Logger LOG = LoggerFactory.getLogger(Partitioning.class);
    private static final String KAFKA_TIMESTAMP = "@timestamp";
    private static final Set<String> KAFKA_PLACES = Set.of("kafka__topic", "kafka__partition");
    private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

    /** S3 allows 1,024 bytes in a key, of which the prefix, the table and the file name need theirs. */
    private static final int MAX_PATH_BYTES = 512;

    private static final Pattern LEVEL = Pattern.compile(
            "(?:([^=()]+)=)?\\s*(?:(?i:(year|month|day|hour))\\s*\\(([^():]+)(?::([^()]*))?\\)|([^=()]+))");

    /** @param period null to use the value as it is */
    private record Level(
            String key, String column, PartitionTime.@Nullable Period period, PartitionTime.@Nullable Unit unit) {
        /** Whether engines take the folder for the column itself. */
        boolean standsForColumn() {
            return period == null && key.equals(column);
        }
    }

    private final List<Level> levels;
    private final ZoneId zone;
    private final boolean keepColumns;
    private final Set<String> reportedMissing = new HashSet<>();

    private Partitioning(List<Level> levels, ZoneId zone, boolean keepColumns) {
        this.levels = levels;
        this.zone = zone;
        this.keepColumns = keepColumns;
    }

    /** @throws IllegalArgumentException with the fix */
    public static Partitioning parse(List<String> entries, ZoneId zone, boolean keepColumns) {
        List<Level> levels = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        for (String entry : entries) {
            Level level = level(entry);
            if (!keys.add(level.key().toLowerCase(Locale.ROOT))) {
                throw new IllegalArgumentException(
                        "two folders have the key '" + level.key() + "'; rename one, as in dt=day(at)");
            }
            levels.add(level);
        }
        return new Partitioning(levels, zone, keepColumns);
    }

    /** The columns that {@code partition.keep.columns=false} leaves out of the files. */
    public Set<String> columnsOnlyInFolders() {
        return levels.stream().filter(this::isOnlyInFolder).map(Level::column).collect(Collectors.toSet());
    }

    private boolean isOnlyInFolder(Level level) {
        return !keepColumns && level.standsForColumn();
    }

    private static Level level(String entry) {
        Matcher match = LEVEL.matcher(entry.trim());
        boolean matches = match.matches();
        String column = !matches ? "" : (match.group(2) == null ? match.group(5) : match.group(3)).trim();
        if (column.isEmpty() || (match.group(2) == null && column.equals(KAFKA_TIMESTAMP))) {
            throw new IllegalArgumentException("'" + entry + "' is not a column, nor year, month, day or hour of one;"
                    + " write for example region,dt=day(created_at) or hour(@timestamp)");
        }
        if (column.matches("(kafka|header)__.*") && !(match.group(2) == null && KAFKA_PLACES.contains(column))) {
            throw new IllegalArgumentException("of the columns that Landfall adds, only kafka__topic and"
                    + " kafka__partition can be folders; for the time, write day(@timestamp)");
        }
        String period = match.group(2) == null ? null : match.group(2).toLowerCase(Locale.ROOT);
        String key = match.group(1) != null
                ? match.group(1).trim()
                : column.replace("@", "").replace('.', '_') + (period == null ? "" : "_" + period);
        if (period != null && key.equals(column)) {
            throw new IllegalArgumentException("in '" + entry + "' the folder's key would hide the column from"
                    + " query engines; give it another name");
        }
        return new Level(
                key,
                column,
                period == null ? null : PartitionTime.Period.valueOf(period.toUpperCase(Locale.ROOT)),
                match.group(4) == null ? null : PartitionTime.Unit.parse(match.group(4)));
    }

    /**
     * The folders, each followed by a slash.
     *
     * @param partial whether the row may lack columns or hold made-up zeros, as a delete or a truncate does
     */
    public String folders(Row row, SinkRecord record, boolean partial) {
        if (levels.isEmpty()) {
            return "";
        }
        StringBuilder path = new StringBuilder();
        for (Level level : levels) {
            try {
                requireNoHiddenColumn(level, row);
                String value = partial ? valueIfAny(level, row, record) : value(level, row, record, false);
                path.append(folder(level, value, partial)).append('/');

            } catch (BadValueException e) {
                throw e.inField(level.column());
            }
        }

        String folders = path.toString();
        if (folders.getBytes(StandardCharsets.UTF_8).length > MAX_PATH_BYTES) {
            throw new BadValueException("the row's partition folders are longer than " + MAX_PATH_BYTES
                    + " bytes together; use columns with shorter values in partition.by");
        }
        return folders;
    }

    private String folder(Level level, @Nullable String value, boolean partial) {
        boolean none = value == null || value.isEmpty() || value.equals(NO_VALUE);
        String text = value == null || none ? NO_VALUE : value;
        if (value != null && !partial && isOnlyInFolder(level) && (none || !PathNames.fitsHive(level.key(), text))) {
            throw new BadValueException(BadValueException.quote(value) + " would not read back from a folder's name,"
                    + " and partition.keep.columns=false leaves it out of the file; give the folder another name in"
                    + " partition.by, as in r=" + level.column() + ", and the file keeps the column");
        }
        // DuckDB reads region=NULL as a null, unless a letter is escaped.
        if (isOnlyInFolder(level) && text.equalsIgnoreCase("null")) {
            return PathNames.hive(level.key(), "") + (text.charAt(0) == 'N' ? "%4E" : "%6E") + text.substring(1);
        }
        return PathNames.hive(level.key(), text);
    }

    private static void requireNoHiddenColumn(Level level, Row row) {
        for (int column = 0; column < row.count(); column++) {
            String name = row.field(column).name();
            if (name.equalsIgnoreCase(level.key()) && (level.period() != null || !name.equals(level.column()))) {
                throw new BadValueException(
                        "query engines would show this partition folder's value in place of the column " + name
                                + "; give the folder another name in partition.by");
            }
        }
    }

    /** A delete must land even if what it has of the row is no time. */
    private @Nullable String valueIfAny(Level level, Row row, SinkRecord record) {
        try {
            return value(level, row, record, true);
        } catch (BadValueException noTime) {
            return null;
        }
    }

    private @Nullable String value(Level level, Row row, SinkRecord record, boolean partial) {
        if (KAFKA_PLACES.contains(level.column())) {
            return level.column().endsWith("topic")
                    ? record.originalTopic()
                    : record.originalKafkaPartition().toString();
        }
        Long kafkaTimestamp = record.timestamp();
        PartitionTime.Period period = level.period();
        if (period != null && level.column().equals(KAFKA_TIMESTAMP)) {
            return kafkaTimestamp == null ? null : period.text(PartitionTime.Unit.MILLIS.toTime(kafkaTimestamp, zone));
        }
        ColumnValue cell = ColumnValue.find(row, level.column(), partial || row.isLoose());
        if (cell == null) {
            if (row.isLoose() && !partial && reportedMissing.add(level.column())) {
                LOG.warn(
                        "A record has no value for {}, and goes to {}. If all do, check partition.by.",
                        level.column(),
                        NO_VALUE);
            }
            return null;
        }
        if (period == null) {
            return cell.text();
        }
        var time = PartitionTime.of(cell, level.unit(), zone, partial);
        return time == null ? null : period.text(time);
    }
}
