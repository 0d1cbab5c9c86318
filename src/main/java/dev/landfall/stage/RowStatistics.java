package dev.landfall.stage;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the rows of one file hold. Times are those of {@link SpooledRow#eventMillis}.
 *
 * @param spooledBytes their share of {@link Batch#byteCount}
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
        Offsets offsets,
        Map<Operation, Long> operations,
        List<String> unavailableColumns,
        int longestTransaction,
        boolean firstSnapshotRow,
        boolean lastSnapshotRow,
        @Nullable TimeSpan ownSchemaTimes) {
    public record OffsetRange(KafkaPartition kafkaPartition, long firstOffset, long lastOffset, long rows) {}

    /** A range for each Kafka partition that has rows in the file. They are packed, since a batch can have a million. */
    public static final class Offsets {
        private final List<KafkaPartition> kafkaPartitions;
        private final byte[] packed;

        /** The arrays are by index into {@code kafkaPartitions}. */
        Offsets(List<KafkaPartition> kafkaPartitions, long[] rowCounts, long[] firstOffsets, long[] lastOffsets) {
            this.kafkaPartitions = kafkaPartitions;
            BinaryWriter out = new BinaryWriter(32);
            for (int i = 0; i < rowCounts.length; i++) {
                if (rowCounts[i] > 0) {
                    out.writeLong(i);
                    out.writeLong(firstOffsets[i]);
                    out.writeLong(lastOffsets[i] - firstOffsets[i]);
                    out.writeLong(rowCounts[i]);
                }
            }
            packed = out.toByteArray();
        }

        public List<OffsetRange> ranges() {
            List<OffsetRange> ranges = new ArrayList<>();
            BinaryReader in = new BinaryReader().reset(packed, 0, packed.length);
            while (in.remaining() > 0) {
                KafkaPartition partition = kafkaPartitions.get(in.readInt());
                long first = in.readLong();
                ranges.add(new OffsetRange(partition, first, first + in.readLong(), in.readLong()));
            }
            return ranges;
        }
    }

    public record TimeSpan(long earliestMillis, long latestMillis) {}
}
