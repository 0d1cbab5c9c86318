package dev.landfall.input;

import dev.landfall.input.document.Document;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.mapping.RowCopier;
import dev.landfall.input.routing.KeyLayout;
import dev.landfall.input.routing.RouteKey;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.TableRoute;
import dev.landfall.table.KafkaPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Records that are not part of a change stream. Each value is one row, of a table that is named after its topic. */
final class PlainDialect implements Dialect {
    private final Tools tools;
    private final RowCopier copier = new RowCopier();

    /** Saves 25 ns a record in PipelineBenchmark. */
    private @Nullable TableRoute last;

    PlainDialect(Tools tools) {
        this.tools = tools;
    }

    @Override
    public boolean accepts(SinkRecord record, Document value) {
        return true;
    }

    @Override
    public Routed route(SinkRecord record, KafkaPartition kafkaPartition, Document value) {
        TableRoute route = find(record.topic(), value.type(), tools.keys().layout(record));
        tools.tombstones().sawOther(record.topic(), kafkaPartition);
        return new Routed(
                route, () -> ChangeEvent.of(route, null, route.reader().readRow(value, copier), null));
    }

    private TableRoute find(String topic, @Nullable RecordType type, KeyLayout key) {
        if (last == null
                || last.key().rowType() != type
                || !last.key().source().topic().equals(topic)
                || !last.key().recordKey().equals(key)) {
            SourceTable source = SourceTable.ofTopic(topic, type == null ? "" : type.simpleName);
            last = tools.routes().find(RouteKey.Style.PLAIN, source, type, key);
        }
        return last;
    }
}
