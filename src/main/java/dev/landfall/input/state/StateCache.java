package dev.landfall.input.state;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.landfall.base.Warnings;
import dev.landfall.input.InputOptions;
import dev.landfall.input.routing.KnownColumns;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What the reading of records needs from the target. Reading never touches the store, so it leaves requests here, and
 * the task brings the answers. One request is under way at a time. For the task's thread alone.
 */
public final class StateCache {
    /**
     * @param edits to make in the connector's state, on any thread; with none it is only to be read
     * @param tables those whose structures are wanted
     */
    public record Request(List<Consumer<FlatTopics>> edits, Set<TableName> tables) {}

    /** @param structures those of each requested table, oldest first */
    public record Answer(FlatTopics topics, Map<TableName, List<TableSchema>> structures) {}

    private final TombstoneRouter topics;
    private final Map<TableName, KnownColumns> columns = new HashMap<>();
    private final List<Consumer<FlatTopics>> edits = new ArrayList<>();
    private final Set<TableName> wanted = new HashSet<>();
    private FlatTopics view = new FlatTopics(JsonNodeFactory.instance.objectNode());
    private boolean outdated;
    private boolean requested;

    public StateCache(InputOptions options, Warnings warnings) {
        topics = new TombstoneRouter(options, this, warnings);
    }

    /** Other tasks may have read these partitions meanwhile, and stored what they saw. */
    public void partitionsOpened(Collection<KafkaPartition> partitions) {
        outdated = true;
        topics.partitionsOpened(partitions);
        columns.values().forEach(KnownColumns::outdate);
    }

    public void pollBegins() {
        topics.pollBegins();
    }

    /** Null if nothing is needed, or the last request has no answer yet. */
    public @Nullable Request takeRequest() {
        if (requested || isCurrent()) {
            return null;
        }
        Request request = new Request(List.copyOf(edits), Set.copyOf(wanted));
        edits.clear();
        wanted.clear();
        outdated = false;
        requested = true;
        return request;
    }

    public void accept(Answer answer) {
        requested = false;
        view = answer.topics();
        edits.forEach(edit -> edit.accept(view));
        answer.structures().forEach((table, structures) -> columnsOf(table).addLanded(structures, !outdated));
        topics.stateChanged();
    }

    /** Whether all that this task has learned is stored, and all that it asked for is here. */
    public boolean isCurrent() {
        return !outdated && !requested && edits.isEmpty() && wanted.isEmpty();
    }

    /**
     * The offset to commit in place of {@code offset}. It is lower while the next task could not yet tell that the
     * record at {@code offset} only repeats a delete.
     */
    public long committable(KafkaPartition partition, long offset) {
        return topics.committable(partition, offset);
    }

    public TombstoneRouter topics() {
        return topics;
    }

    public KnownColumns columnsOf(TableName table) {
        return columns.computeIfAbsent(table, unused -> new KnownColumns(table, () -> wanted.add(table)));
    }

    /** The stored state, with this task's edits that are on their way. */
    FlatTopics view() {
        return view;
    }

    void edit(Consumer<FlatTopics> edit) {
        edit.accept(view);
        edits.add(edit);
    }
}
