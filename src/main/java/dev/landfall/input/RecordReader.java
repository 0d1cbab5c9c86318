package dev.landfall.input;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Warnings;
import dev.landfall.input.document.Document;
import dev.landfall.input.document.DocumentDecoder;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.mapping.SourceTypes;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.StateNeededException;
import dev.landfall.input.routing.TableRoutes;
import dev.landfall.input.routing.TableSettings;
import dev.landfall.input.state.StateCache;
import dev.landfall.spool.RecordRows;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into their table and rows. It checks each value against its column here, while the record can still be
 * set aside, so that no file fails on one. For the task's thread alone.
 */
public final class RecordReader {
    private final TableSettings tables;
    private final DocumentDecoder values;
    private final StateCache state;
    private final RowWriter writer;

    /** The last one accepts any record. */
    private final List<Dialect> dialects = new ArrayList<>();

    private final Map<String, TableName> lastTableOfTopic = new HashMap<>();

    /** The last value's type, and the first dialect that may accept it. This saves 80 ns a record in PipelineBenchmark. */
    private @Nullable RecordType lastType;

    private int firstDialect;

    public RecordReader(InputOptions options) {
        SourceTypes sourceTypes = options.producer().types("");
        Warnings warnings = new Warnings();
        RecordKeys keys = new RecordKeys(options.parseJson(), sourceTypes);
        tables = options.routing().tables();
        values = new DocumentDecoder(options.parseJson(), sourceTypes::isScalar);
        state = new StateCache(options.routing());
        writer = new RowWriter(options, keys);
        TableRoutes routes = new TableRoutes(options.routing(), state::columnsOf, warnings);
        Dialect.Tools tools = new Dialect.Tools(routes, keys, state.tombstones(), warnings);
        dialects.addAll(options.producer().dialects(tools));
        dialects.add(new PlainDialect(tools));
    }

    public ReadResult read(SinkRecord record, KafkaPartition kafkaPartition) {
        Dialect.Routed routed = null;
        try {
            routed = route(record, kafkaPartition);
            if (routed == null) {
                return ReadResult.Skipped.LEFT_OUT;
            }
            lastTableOfTopic.put(record.topic(), routed.table());
            ChangeEvent event = routed.reader().get();
            RecordRows rows = writer.write(record, event);
            routed.onAccepted().run();
            event.releaseRows();
            return new ReadResult.Accepted(routed.table(), rows);
        } catch (StateNeededException e) {
            return ReadResult.Skipped.DEFERRED;
        } catch (BadValueException e) {
            return new ReadResult.Refused(
                    routed != null ? routed.table() : tableOfTopic(record.topic()), e.getMessage());
        } finally {
            values.release();
        }
    }

    private Dialect.@Nullable Routed route(SinkRecord record, KafkaPartition kafkaPartition) {
        Document value = values.of(record.valueSchema(), record.value());
        if (value == null) {
            return routeTombstone(record, kafkaPartition);
        }
        RecordType type = value.type();
        if (type != lastType) {
            lastType = type;
            firstDialect = 0;
            while (type != null && !dialects.get(firstDialect).mayAccept(type)) {
                firstDialect++;
            }
        }
        int index = firstDialect;
        while (!dialects.get(index).accepts(record, value)) {
            index++;
        }
        return dialects.get(index).route(record, kafkaPartition, value);
    }

    private Dialect.@Nullable Routed routeTombstone(SinkRecord record, KafkaPartition kafkaPartition) {
        for (Dialect dialect : dialects) {
            Dialect.Routed delete = dialect.routeTombstone(record, kafkaPartition);
            if (delete != null) {
                return delete;
            }
        }
        return null;
    }

    /** The table of the topic's last routed record, else the one that its name gives. */
    private @Nullable TableName tableOfTopic(String topic) {
        try {
            return Objects.requireNonNullElseGet(
                    lastTableOfTopic.get(topic), () -> tables.target(SourceTable.ofTopic(topic, "")));
        } catch (BadValueException noName) {
            return null;
        }
    }

    /** How many values of the rows so far lost digits to {@code types.nanos=micros}. Any thread may ask. */
    public long valuesCut() {
        return writer.valuesCut();
    }

    public StateCache state() {
        return state;
    }
}
