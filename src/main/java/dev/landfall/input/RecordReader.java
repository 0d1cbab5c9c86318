package dev.landfall.input;

import dev.landfall.avro.BadValueException;
import dev.landfall.input.InputOptions.Input;
import dev.landfall.table.Rows;
import dev.landfall.table.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns records into their table and rows, and checks them so fully that no later step can refuse one. */
public final class RecordReader {
    private static final Logger LOG = LoggerFactory.getLogger(RecordReader.class);

    /** Spares records that are like the last of their type the search for their input and their table. */
    record PlainRoute(String topic, @Nullable Schema keySchema, boolean keyed, Binding binding) {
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
    private final Warnings warnings = new Warnings();
    private final TopicMemory topics = new TopicMemory();
    private final Set<String> warnedTopics = new HashSet<>();
    private final RowImage row = new RowImage();

    public RecordReader(InputOptions options) {
        this.options = options;
        values = new Documents(options.parseJson());
        keys = new RecordKeys(options.parseJson());
        bindings = new Bindings(options, warnings);
        writer = new RowWriter(options, rows, keys);
        envelopes = new EnvelopeInput(options, bindings, keys, writer);
        flat = new FlatInput(bindings, keys, writer);
    }

    /**
     * Fills {@link #rows} and gives their table, or null for a record that is left out by rule.
     *
     * @throws BadValueException with the field and the reason, if the record cannot land
     */
    public @Nullable TableName read(SinkRecord record) {
        rows.clear();
        bindings.beginRecord();
        Document value = values.of(record.valueSchema(), record.value());
        if (value == null) {
            return readTombstone(record);
        }
        RecordType type = value.type();
        PlainRoute route = type == null ? null : type.lastPlainRoute;
        if (route != null && route.fits(record)) {
            readPlain(record, value, bindings.reuse(route.binding()));
        } else if (options.input() != Input.RECORDS
                && value.isRecord()
                && EnvelopeInput.isControl(record, value, keys)) {
            return null;
        } else {
            readByShape(record, value);
        }
        Copying.requireRowSize(rows.byteCount());
        return bindings.table();
    }

    private void readByShape(SinkRecord record, Document value) {
        boolean auto = options.input() == Input.AUTO;
        if (options.input() == Input.DEBEZIUM || (auto && EnvelopeInput.isEnvelope(value))) {
            topics.sawOther(record.topic());
            envelopes.read(record, value);
        } else if (options.input() == Input.DEBEZIUM_FLAT || (auto && FlatInput.isFlat(value))) {
            SourceTable table = FlatInput.sourceTable(record, value);
            topics.sawFlat(table);
            flat.read(record, value, table);
        } else {
            readPlain(record, value, bindPlain(record, value.type()));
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

    private void readPlain(SinkRecord record, Document value, Binding binding) {
        topics.sawOther(record.topic());
        binding.readRow(value, row);
        writer.plain(record, binding, row);
    }

    private @Nullable TableName readTombstone(SinkRecord record) {
        if (options.input() == Input.RECORDS || options.input() == Input.DEBEZIUM) {
            return null;
        }
        TopicMemory.Last last = topics.last(record.topic());
        SourceTable table = last == null ? null : last.flatTable();
        if (table == null && options.input() == Input.DEBEZIUM_FLAT) {
            table = SourceTable.ofTopic(record.topic(), "");
        }
        if (table == null && last == null && warnedTopics.add(record.topic())) {
            LOG.warn(
                    "Left out a null value at {}-{} offset {}, since no record before it shows what the topic carries."
                            + " If null values are deletes, set input=debezium_flat.",
                    record.originalTopic(),
                    record.originalKafkaPartition(),
                    record.originalKafkaOffset());
        }
        return table != null && flat.readTombstone(record, table) ? bindings.table() : null;
    }

    /** The rows of the record last read. */
    public Rows rows() {
        return rows;
    }

    /** How many values of the rows so far lost digits to {@code types.nanos=micros}. Any thread may ask. */
    public long valuesCut() {
        return writer.valuesCut();
    }

    public TopicMemory topics() {
        return topics;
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
