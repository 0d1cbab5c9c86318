package dev.landfall.input.routing;

import dev.landfall.base.Warnings;
import dev.landfall.input.InputOptions;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.state.TargetMemory;
import dev.landfall.table.TableName;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the binding of the record at hand, and remembers its table so that a refusal can be counted there. */
public final class Bindings {
    private static final int MAX_CACHED = 8192;

    private final InputOptions options;
    private final TargetMemory memory;
    private final Warnings warnings;
    private final Map<Binding.Key, Binding> cache = new HashMap<>();
    private final Map<String, TableName> lastTableOfTopic = new HashMap<>();
    private Binding.@Nullable Key lastKey;
    private @Nullable Binding last;
    private @Nullable TableName table;

    public Bindings(InputOptions options, TargetMemory memory, Warnings warnings) {
        this.memory = memory;
        this.warnings = warnings;
        this.options = options;
    }

    public Binding find(
            Binding.Style style, SourceTable source, @Nullable RecordType rowType, RecordKeys.Layout recordKey) {
        Binding.Key key = new Binding.Key(style, source, rowType, recordKey);
        Binding binding = last;
        if (binding == null || !key.equals(lastKey)) {
            if (cache.size() >= MAX_CACHED) {
                cache.clear();
            }
            binding = cache.computeIfAbsent(key, unused -> new Binding(key, options, memory, warnings));
            lastKey = key;
            last = binding;
            lastTableOfTopic.put(source.topic(), binding.target);
        }
        return reuse(binding);
    }

    public Binding reuse(Binding binding) {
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
