package dev.landfall.stage;

import dev.landfall.row.Change;
import dev.landfall.row.RowShape;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Operation;
import dev.landfall.table.Timestamps;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Gathers the {@link RowStatistics} of one file as its rows are written. */
final class StatisticsCollector {
    private final List<KafkaPartition> kafkaPartitions;

    /** By Kafka partition, as are the next two. */
    private final long[] rowCounts;

    private final long[] firstOffsets;
    private final long[] lastOffsets;
    private final Map<Operation, Long> operations = new EnumMap<>(Operation.class);
    private final Set<String> unavailableColumns = new TreeSet<>();
    private long count;
    private long spooledBytes;
    private long firstMillis = Timestamps.NONE;
    private long lastMillis = Timestamps.NONE;
    private int longestTransaction;
    private boolean firstSnapshotRow;
    private boolean lastSnapshotRow;
    private long earliestOwnSchemaMillis = Long.MAX_VALUE;
    private long latestOwnSchemaMillis = Timestamps.NONE;

    StatisticsCollector(List<KafkaPartition> kafkaPartitions) {
        this.kafkaPartitions = kafkaPartitions;
        rowCounts = new long[kafkaPartitions.size()];
        firstOffsets = new long[rowCounts.length];
        lastOffsets = new long[rowCounts.length];
    }

    long count() {
        return count;
    }

    void add(SpooledRow row, boolean ownSchema) {
        int index = row.kafkaPartitionIndex();
        if (rowCounts[index]++ == 0) {
            firstOffsets[index] = row.offset();
        }
        lastOffsets[index] = row.offset();
        lastMillis = row.eventMillis();
        if (count++ == 0) {
            firstMillis = lastMillis;
        }
        spooledBytes += row.byteCount();
        Change change = row.change();
        if (change == null) {
            return;
        }
        if (row.shape().role() == RowShape.Role.CHANGE) {
            operations.merge(change.operation(), 1L, Long::sum);
        }
        if (!change.unavailable().isEmpty()) {
            unavailableColumns.addAll(change.unavailable());
        }
        if (change.transaction() != null) {
            longestTransaction =
                    Math.max(longestTransaction, change.transaction().length());
        }
        firstSnapshotRow |= change.snapshotMark() == Change.SnapshotMark.FIRST;
        lastSnapshotRow |= change.snapshotMark() == Change.SnapshotMark.LAST;
        if (ownSchema) {
            earliestOwnSchemaMillis = Math.min(earliestOwnSchemaMillis, lastMillis);
            latestOwnSchemaMillis = Math.max(latestOwnSchemaMillis, lastMillis);
        }
    }

    /** An empty file stands for its table at one time. */
    void noteNoRows(long millis) {
        firstMillis = millis;
        lastMillis = millis;
        earliestOwnSchemaMillis = millis;
        latestOwnSchemaMillis = millis;
    }

    RowStatistics finish() {
        return new RowStatistics(
                count,
                spooledBytes,
                firstMillis,
                lastMillis,
                new RowStatistics.Offsets(kafkaPartitions, rowCounts, firstOffsets, lastOffsets),
                Map.copyOf(operations),
                List.copyOf(unavailableColumns),
                longestTransaction,
                firstSnapshotRow,
                lastSnapshotRow,
                earliestOwnSchemaMillis == Long.MAX_VALUE
                        ? null
                        : new RowStatistics.TimeSpan(earliestOwnSchemaMillis, latestOwnSchemaMillis));
    }
}
