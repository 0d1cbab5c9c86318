package dev.landfall.stage;

import dev.landfall.destination.landing.HeaderColumn;
import dev.landfall.destination.landing.TableVersions;
import dev.landfall.row.Change;
import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.store.Upload;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.Operation;
import dev.landfall.table.Origin;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one data file holds, gathered as its rows are written. */
public final class WrittenFile {
    private static final int LONG_TRANSACTION_CHARS = 128;

    /** A file's rows from one Kafka partition. */
    public static final class Range {
        public final int source;
        public final long firstOffset;
        public long lastOffset;
        public long rows;

        Range(int source, long firstOffset) {
            this.source = source;
            this.firstOffset = firstOffset;
        }
    }

    public final FileGroups.Group group;
    public final List<Field> columns;
    public final long startMillis;
    public final Map<Integer, Range> ranges = new TreeMap<>();
    public final Map<Operation, Long> operations = new EnumMap<>(Operation.class);
    public final Set<String> unavailableColumns = new TreeSet<>();
    public long rows;
    public long spooledBytes;
    public long firstRowMillis = Batch.NO_TIME;
    public long lastRowMillis = Batch.NO_TIME;
    public boolean lastSnapshotRow;
    public long endMillis;
    public Upload.Stored stored = new Upload.Stored(0, "");

    private @Nullable Range lastRange;
    private int longestTransaction;
    private boolean showsDdl;
    private long earliestMillis = Long.MAX_VALUE;
    private long latestMillis = Batch.NO_TIME;

    WrittenFile(FileGroups.Group group, List<Field> columns, long startMillis) {
        this.group = group;
        this.columns = columns;
        this.startMillis = startMillis;
    }

    /** @param hasFileColumns whether the row's own schema gives the file's columns */
    void add(SpooledRow row, boolean hasFileColumns) {
        Range range = lastRange;
        if (range == null || range.source != row.source()) {
            range = ranges.computeIfAbsent(row.source(), source -> new Range(source, row.offset()));
            lastRange = range;
        }
        range.lastOffset = row.offset();
        range.rows++;
        lastRowMillis = row.eventMillis();
        if (rows++ == 0) {
            firstRowMillis = lastRowMillis;
        }
        spooledBytes += row.byteCount();
        Change change = row.change();
        if (change != null) {
            addChange(change, row.shape(), hasFileColumns);
        }
    }

    private void addChange(Change change, RowShape shape, boolean hasFileColumns) {
        if (shape.role() == RowShape.Role.CHANGE) {
            operations.merge(change.operation(), 1L, Long::sum);
        }
        if (!change.unavailable().isEmpty()) {
            unavailableColumns.addAll(change.unavailable());
        }
        if (change.transaction() != null) {
            longestTransaction =
                    Math.max(longestTransaction, change.transaction().length());
        }
        lastSnapshotRow |= change.lastSnapshotRow();
        // Other rows borrow or infer their structure, which says nothing of the source's at their time.
        if (hasFileColumns) {
            showsDdl = true;
            earliestMillis = Math.min(earliestMillis, change.commitMillis());
            latestMillis = Math.max(latestMillis, change.commitMillis());
        }
    }

    /** The columns as the .dfm declares them. A GTID is longer than Qlik's column for a transaction. */
    public List<Field> declaredColumns() {
        Field usual = HeaderColumn.TRANSACTION_ID.field();
        if (longestTransaction <= usual.type().size() || !group.changes()) {
            return columns;
        }
        Field longer = new Field(
                usual.name(),
                ColumnType.sized(ColumnKind.STRING, Math.max(LONG_TRANSACTION_CHARS, longestTransaction))
                        .orNull());
        return columns.stream()
                .map(column -> column.equals(usual) ? longer : column)
                .toList();
    }

    /** @param merged whether the table has several sources. Flat ones may differ only in their database or their route. */
    public TableVersions.Period period(int versionSeen, boolean merged) {
        Origin origin = group.origin();
        String sourceTable = merged && origin.endpointType().equals(Origin.KAFKA)
                ? origin.source()
                : origin.endpoint() + "/" + origin.table();
        return showsDdl
                ? new TableVersions.Period(sourceTable, earliestMillis, latestMillis, versionSeen)
                : new TableVersions.Period("", firstRowMillis, lastRowMillis, versionSeen);
    }
}
