package dev.landfall.input.debezium;

import dev.landfall.input.Dialect;
import dev.landfall.input.document.Document;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.table.KafkaPartition;
import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Debezium's heartbeat, transaction, message and schema-change records, which land no row.
 *
 * @param envelopesOnly whether the settings say that every record is an envelope. Other producers' looser forms of these
 *     records then cannot be a user's own, and are left out too
 */
record ControlRecords(RecordKeys keys, boolean envelopesOnly) implements Dialect {
    @Override
    public boolean mayAccept(RecordType type) {
        return envelopesOnly
                || type.indexOf("source") >= 0
                || type.indexOf("event_count") >= 0
                || type.indexOf("ts_ms") >= 0;
    }

    @Override
    public boolean accepts(SinkRecord record, Document value) {
        return value.isRecord() && (isDebeziums(record, value) || (envelopesOnly && carriesNoRow(value)));
    }

    @Override
    public @Nullable Routed route(SinkRecord record, KafkaPartition kafkaPartition, Document value) {
        return null;
    }

    private boolean isDebeziums(SinkRecord record, Document value) {
        if (value.has("source")) {
            boolean message = value.has("message") && "m".equals(value.scalar("op"));
            return message || (value.has("ddl") && (value.has("tableChanges") || value.has("databaseName")));
        }
        if (value.has("event_count")) {
            return value.has("status") && value.has("id") && value.has("data_collections");
        }
        if (!value.has("ts_ms") || value.names().size() != 1) {
            return false;
        }
        RecordType type = value.type();
        return (type != null && type.name.equals("io.debezium.connector.common.Heartbeat"))
                || record.originalTopic().startsWith("__debezium-heartbeat")
                || List.of("serverName").equals(keys.layout(record).names());
    }

    private static boolean carriesNoRow(Document value) {
        if (value.has("op")) {
            return "m".equals(value.scalar("op"));
        }
        return value.has("ddl") || value.names().equals(List.of("ts_ms"));
    }
}
