package dev.landfall.input;

import dev.landfall.base.BadValueException;
import dev.landfall.input.document.Document;
import dev.landfall.input.mapping.TemporalMappings;
import dev.landfall.spool.Batch;
import dev.landfall.table.Operation;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * What one record of a change stream says, apart from its rows.
 *
 * @param snapshot whether it is part of the full load
 */
public record ChangeMetadata(
        Operation operation,
        boolean snapshot,
        boolean lastSnapshotRow,
        long commitMicros,
        String position,
        @Nullable String transaction) {

    /**
     * @param op Debezium's letter
     * @param phase Debezium's {@code source.snapshot}, or empty
     * @param position empty if the source gives none
     */
    public static ChangeMetadata of(
            SinkRecord record,
            String op,
            String phase,
            @Nullable Object commitMillis,
            String position,
            String transaction) {
        boolean snapshot = op.equals("r") && !phase.equalsIgnoreCase("incremental");
        Operation operation = switch (op) {
            case "r" -> snapshot ? Operation.INSERT : Operation.UPDATE;
            case "c" -> Operation.INSERT;
            case "u" -> Operation.UPDATE;
            case "d" -> Operation.DELETE;
            case "t" -> Operation.TRUNCATE;
            default ->
                throw new BadValueException("the operation " + BadValueException.quote(op) + " is none of"
                        + " Debezium's r, c, u, d and t; set input=records if this is no change stream");
        };
        return new ChangeMetadata(
                operation,
                snapshot,
                snapshot && (phase.equals("last") || phase.equals("last_in_data_collection")),
                micros(commitMillis instanceof Long millis ? millis : record.timestamp()),
                position.isEmpty()
                        ? record.originalTopic() + ":" + record.originalKafkaPartition() + ":"
                                + record.originalKafkaOffset()
                        : position,
                transaction.isEmpty() ? null : transaction);
    }

    /**
     * The time of the commit in milliseconds, if the fields give one. Oracle's usual time is that of the statement.
     *
     * @param commitFields those that may hold the commit's own time
     */
    public static @Nullable Object commitMillis(Document fields, String usualField, String... commitFields) {
        for (String name : commitFields) {
            if (fields.scalar(name) instanceof Long millis && millis > 0) {
                return millis;
            }
        }
        return fields.scalar(usualField);
    }

    static long micros(@Nullable Long millis) {
        if (millis != null && !TemporalMappings.isInRange(millis)) {
            throw new BadValueException("the record's time, " + millis + " ms, is outside the years 0000 to 9999;"
                    + " its producer probably uses another unit");
        }
        return millis == null ? Batch.NO_TIME : millis * 1000;
    }

    /** With the source's time in microseconds, if that is the same time told more exactly. */
    public ChangeMetadata refined(@Nullable Object sourceMicros) {
        return sourceMicros instanceof Long micros && micros - Math.floorMod(micros, 1000) == commitMicros
                ? new ChangeMetadata(operation, snapshot, lastSnapshotRow, micros, position, transaction)
                : this;
    }
}
