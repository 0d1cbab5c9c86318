package dev.landfall.input.routing;

import dev.landfall.base.Warnings;
import dev.landfall.input.InputOptions;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.state.StateCache;
import dev.landfall.table.TableName;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the binding of the record at hand, and remembers its table so that a refusal can be counted there. */
public final class TableRoutes {
    private static final int MAX_CACHED = 8192;

    private final InputOptions options;
    private final StateCache memory;
    private final Warnings warnings;
    private final Map<TableRoute.Key, TableRoute> cache = new HashMap<>();
    private final Map<String, TableName> lastTableOfTopic = new HashMap<>();
    private TableRoute.@Nullable Key lastKey;
    private @Nullable TableRoute last;
    private @Nullable TableName table;

    public TableRoutes(InputOptions options, StateCache memory, Warnings warnings) {
        this.memory = memory;
        this.warnings = warnings;
        this.options = options;
    }

    public TableRoute find(
            TableRoute.Style style, SourceTable source, @Nullable RecordType rowType, RecordKeys.Layout recordKey) {
        TableRoute.Key key = new TableRoute.Key(style, source, rowType, recordKey);
        TableRoute binding = last;
        if (binding == null || !key.equals(lastKey)) {
            if (cache.size() >= MAX_CACHED) {
                cache.clear();
            }
            binding = cache.computeIfAbsent(key, unused -> new TableRoute(key, options, memory, warnings));
            lastKey = key;
            last = binding;
            lastTableOfTopic.put(source.topic(), binding.target);
        }
        return reuse(binding);
    }

    public TableRoute reuse(TableRoute binding) {
        table = binding.target;
        return binding;
    }

    public void beginRecord() {
        table = null;
    }

    public @Nullable TableName lastTableOf(String topic) {
        return lastTableOfTopic.get(topic);
    }

    /** Null if the record at hand was not routed. */
    public @Nullable TableName table() {
        return table;
    }
}
