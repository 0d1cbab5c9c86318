package dev.landfall.input;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Warnings;
import dev.landfall.input.InputOptions.Input;
import dev.landfall.input.debezium.EnvelopeDialect;
import dev.landfall.input.debezium.FlatDialect;
import dev.landfall.input.document.Document;
import dev.landfall.input.document.DocumentDecoder;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.mapping.CopyContext;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.StateNeededException;
import dev.landfall.input.routing.TableRoute;
import dev.landfall.input.routing.TableRoutes;
import dev.landfall.input.state.StateCache;
import dev.landfall.input.state.TombstoneRouter;
import dev.landfall.row.Row;
import dev.landfall.spool.RecordRows;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Turns records into their table and rows, and checks them so fully that no later step can refuse one. */
public final class RecordReader {

    /** Spares records that are like the last of their type the search for their input and their table. */
    public record PlainRoute(String topic, @Nullable Schema keySchema, boolean keyed, TableRoute binding) {
        boolean fits(SinkRecord record) {
            return record.keySchema() == keySchema
                    && (record.key() != null) == keyed
                    && record.topic().equals(topic);
        }
    }

    private final InputOptions options;
    private final RecordRows rows = new RecordRows();
    private final DocumentDecoder values;
    private final RecordKeys keys;
    private final TableRoutes bindings;
    private final RowWriter writer;
    private final EnvelopeDialect envelopes;
    private final FlatDialect flat;
    private final StateCache memory;
    private final TombstoneRouter topics;
    private final Row row = new Row();

    public RecordReader(InputOptions options) {
        this.options = options;
        values = new DocumentDecoder(options.parseJson());
        keys = new RecordKeys(options.parseJson());
        Warnings warnings = new Warnings();
        memory = new StateCache(options, warnings);
        topics = memory.topics();
        bindings = new TableRoutes(options, memory, warnings);
        writer = new RowWriter(options, rows, keys);
        envelopes = new EnvelopeDialect(options, bindings, keys, writer);
        flat = new FlatDialect(bindings, keys, writer, topics, warnings);
    }

    /**
     * Fills {@link #rows} and gives their table, or null for a record that is left out by rule.
     *
     * @throws BadValueException with the field and the reason, if the record cannot land
     * @throws StateNeededException if it must wait for {@link #memory}
     */
    public @Nullable TableName read(SinkRecord record, KafkaPartition source) {
        rows.clear();
        bindings.beginRecord();
        Document value = values.of(record.valueSchema(), record.value());
        if (value == null) {
            return readTombstone(record, source);
        }
        RecordType type = value.type();
        PlainRoute route = type == null ? null : type.lastPlainRoute;
        if (route != null && route.fits(record)) {
            readPlain(record, source, value, bindings.reuse(route.binding()));
        } else if (isControl(record, value)) {
            return null;
        } else {
            readByShape(record, source, value);
        }
        CopyContext.requireRowSize(rows.byteCount());
        return bindings.table();
    }

    private boolean isControl(SinkRecord record, Document value) {
        if (options.input() == Input.RECORDS || !value.isRecord()) {
            return false;
        }
        return EnvelopeDialect.isControl(record, value, keys)
                || (options.input() == Input.DEBEZIUM && EnvelopeDialect.carriesNoRow(value));
    }

    private void readByShape(SinkRecord record, KafkaPartition source, Document value) {
        boolean auto = options.input() == Input.AUTO;
        if (options.input() == Input.DEBEZIUM || (auto && EnvelopeDialect.isEnvelope(value))) {
            topics.sawOther(record.topic(), source);
            envelopes.read(record, value);
        } else if (options.input() == Input.DEBEZIUM_FLAT || (auto && FlatDialect.isFlat(value))) {
            flat.read(record, source, value);
        } else {
            readPlain(record, source, value, bindPlain(record, value.type()));
        }
    }

    private TableRoute bindPlain(SinkRecord record, @Nullable RecordType type) {
        SourceTable source = SourceTable.ofTopic(record.topic(), type == null ? "" : type.simpleName);
        TableRoute binding = bindings.find(TableRoute.Style.PLAIN, source, type, keys.layout(record));
        // With a source or a time alone, it is the values that tell a plain record from one of Debezium's.
        boolean schemasDecide = type != null
                && type.indexOf("source") < 0
                && !type.names.equals(List.of("ts_ms"))
                && (record.key() == null || (record.keySchema() != null && !options.parseJson()));
        if (type != null && schemasDecide) {
            type.lastPlainRoute = new PlainRoute(record.topic(), record.keySchema(), record.key() != null, binding);
        }
        return binding;
    }

    private void readPlain(SinkRecord record, KafkaPartition source, Document value, TableRoute binding) {
        topics.sawOther(record.topic(), source);
        binding.readRow(value, row);
        writer.plain(record, binding, row);
    }

    private @Nullable TableName readTombstone(SinkRecord record, KafkaPartition source) {
        boolean mayDelete = options.input() == Input.DEBEZIUM_FLAT
                || (options.input() == Input.AUTO && topics.mayBeFlat(record.topic(), source));
        return mayDelete && flat.readTombstone(record, source) ? bindings.table() : null;
    }

    /** The rows of the record last read. */
    public RecordRows rows() {
        return rows;
    }

    /** How many values of the rows so far lost digits to {@code types.nanos=micros}. Any thread may ask. */
    public long valuesCut() {
        return writer.valuesCut();
    }

    public StateCache memory() {
        return memory;
    }

    /** The table of the record that was just refused, or if it is too broken to tell, its topic's. */
    public @Nullable TableName tableOfRefused(SinkRecord record) {
        TableName known = bindings.table() != null ? bindings.table() : bindings.lastTableOf(record.topic());
        return known != null ? known : byTopic(record);
    }

    private @Nullable TableName byTopic(SinkRecord record) {
        try {
            return options.tables().target(SourceTable.ofTopic(record.topic(), ""));
        } catch (BadValueException noName) {
            return null;
        }
    }
}
