package dev.landfall.stage;

import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Operation;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of one file hold. Times are those of {@link SpooledRow#eventMillis}.
 *
 * @param spooledBytes their share of {@link Batch#byteCount}
 * @param offsets one range for each Kafka partition that has rows in the file
 * @param operations the number of changes of each kind
 * @param unavailableColumns those in which a row had the placeholder for an unchanged value
 * @param longestTransaction the characters of the longest transaction ID
 * @param ownSchemaTimes the span of the changes and snapshot rows that brought the file's schema themselves, and so show
 *     that their source had it then; null if there is none
 */
public record RowStatistics(
        long count,
        long spooledBytes,
        long firstMillis,
        long lastMillis,
        List<OffsetRange> offsets,
        Map<Operation, Long> operations,
        List<String> unavailableColumns,
        int longestTransaction,
        boolean lastSnapshotRow,
        @Nullable TimeSpan ownSchemaTimes) {
    public record OffsetRange(KafkaPartition kafkaPartition, long firstOffset, long lastOffset, long rows) {}

    public record TimeSpan(long earliestMillis, long latestMillis) {}
}
