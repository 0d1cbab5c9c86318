package dev.landfall.input;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Warnings;
import dev.landfall.input.InputOptions.Input;
import dev.landfall.input.debezium.EnvelopeInput;
import dev.landfall.input.debezium.FlatInput;
import dev.landfall.input.document.Document;
import dev.landfall.input.document.Documents;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.mapping.Copying;
import dev.landfall.input.routing.Binding;
import dev.landfall.input.routing.Bindings;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.StateNeeded;
import dev.landfall.input.state.TargetMemory;
import dev.landfall.input.state.TopicMemory;
import dev.landfall.row.RowImage;
import dev.landfall.spool.Rows;
import dev.landfall.table.Source;
import dev.landfall.table.TableName;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Turns records into their table and rows, and checks them so fully that no later step can refuse one. */
public final class RecordReader {

    /** Spares records that are like the last of their type the search for their input and their table. */
    public record PlainRoute(String topic, @Nullable Schema keySchema, boolean keyed, Binding binding) {
        boolean fits(SinkRecord record) {
            return record.keySchema() == keySchema
                    && (record.key() != null) == keyed
                    && record.topic().equals(topic);
        }
    }

    private final InputOptions options;
    private final Rows rows = new Rows();
    private final Documents values;
    private final RecordKeys keys;
    private final Bindings bindings;
    private final RowWriter writer;
    private final EnvelopeInput envelopes;
    private final FlatInput flat;
    private final TargetMemory memory;
    private final TopicMemory topics;
    private final RowImage row = new RowImage();

    public RecordReader(InputOptions options) {
        this.options = options;
        values = new Documents(options.parseJson());
        keys = new RecordKeys(options.parseJson());
        Warnings warnings = new Warnings();
        memory = new TargetMemory(options, warnings);
        topics = memory.topics();
        bindings = new Bindings(options, memory, warnings);
        writer = new RowWriter(options, rows, keys);
        envelopes = new EnvelopeInput(options, bindings, keys, writer);
        flat = new FlatInput(bindings, keys, writer, topics, warnings);
    }

    /**
     * Fills {@link #rows} and gives their table, or null for a record that is left out by rule.
     *
     * @throws BadValueException with the field and the reason, if the record cannot land
     * @throws StateNeeded if it must wait for {@link #memory}
     */
    public @Nullable TableName read(SinkRecord record, Source source) {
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
        Copying.requireRowSize(rows.byteCount());
        return bindings.table();
    }

    private boolean isControl(SinkRecord record, Document value) {
        if (options.input() == Input.RECORDS || !value.isRecord()) {
            return false;
        }
        return EnvelopeInput.isControl(record, value, keys)
                || (options.input() == Input.DEBEZIUM && EnvelopeInput.carriesNoRow(value));
    }

    private void readByShape(SinkRecord record, Source source, Document value) {
        boolean auto = options.input() == Input.AUTO;
        if (options.input() == Input.DEBEZIUM || (auto && EnvelopeInput.isEnvelope(value))) {
            topics.sawOther(record.topic(), source);
            envelopes.read(record, value);
        } else if (options.input() == Input.DEBEZIUM_FLAT || (auto && FlatInput.isFlat(value))) {
            flat.read(record, source, value);
        } else {
            readPlain(record, source, value, bindPlain(record, value.type()));
        }
    }

    private Binding bindPlain(SinkRecord record, @Nullable RecordType type) {
        SourceTable source = SourceTable.ofTopic(record.topic(), type == null ? "" : type.simpleName);
        Binding binding = bindings.find(Binding.Style.PLAIN, source, type, keys.layout(record));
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

    private void readPlain(SinkRecord record, Source source, Document value, Binding binding) {
        topics.sawOther(record.topic(), source);
        binding.readRow(value, row);
        writer.plain(record, binding, row);
    }

    private @Nullable TableName readTombstone(SinkRecord record, Source source) {
        boolean mayDelete = options.input() == Input.DEBEZIUM_FLAT
                || (options.input() == Input.AUTO && topics.mayBeFlat(record.topic(), source));
        return mayDelete && flat.readTombstone(record, source) ? bindings.table() : null;
    }

    /** The rows of the record last read. */
    public Rows rows() {
        return rows;
    }

    /** How many values of the rows so far lost digits to {@code types.nanos=micros}. Any thread may ask. */
    public long valuesCut() {
        return writer.valuesCut();
    }

    public TargetMemory memory() {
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
