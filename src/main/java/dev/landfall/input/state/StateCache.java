package dev.landfall.input.state;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.github.benmanes.caffeine.cache.Cache;
import dev.landfall.base.Caches;
import dev.landfall.input.routing.KnownColumns;
import dev.landfall.input.routing.RoutingOptions;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A task's copy of what the target stores about its topics and tables. Reading a record never touches the store, so it
 * leaves requests here, and the task brings the answers. One request is under way at a time. For the task's thread
 * alone.
 */
public final class StateCache {
    /**
     * @param edits to make in the connector's state, on any thread; with none it is only to be read
     * @param tables those whose schemas are wanted
     */
    public record Request(List<Consumer<FlatTopics>> edits, Set<TableName> tables) {}

    /** @param schemas those of each requested table, oldest first */
    public record Answer(FlatTopics topics, Map<TableName, List<TableSchema>> schemas) {}

    private final TombstoneRouter tombstones;
    private final Function<ColumnKind, String> typeNames;
    /** A table's entry lasts as long as one of its routes. Without it, the ledger is asked, as after a restart. */
    private final Cache<TableName, KnownColumns> columns = Caches.ofWeakValues();

    private final List<Consumer<FlatTopics>> edits = new ArrayList<>();
    private final Set<TableName> wanted = new HashSet<>();
    private FlatTopics view = new FlatTopics(JsonNodeFactory.instance.objectNode());
    private boolean outdated;
    private boolean requested;

    public StateCache(RoutingOptions options) {
        typeNames = options.typeNames();
        tombstones = new TombstoneRouter(options.tables(), this);
    }

    /** Other tasks may have read these partitions meanwhile, and stored what they saw. */
    public void partitionsOpened(Collection<KafkaPartition> partitions) {
        outdated = true;
        tombstones.partitionsOpened(partitions);
        columns.asMap().values().forEach(KnownColumns::outdate);
    }

    public void pollBegins() {
        tombstones.pollBegins();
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
        answer.schemas().forEach((table, schemas) -> columnsOf(table).addLanded(schemas, !outdated));
        tombstones.stateChanged();
    }

    /** Whether all that this task has learned is stored, and all that it asked for is here. */
    public boolean isCurrent() {
        return !outdated && !requested && edits.isEmpty() && wanted.isEmpty() && !tombstones.isContested();
    }

    /**
     * The offset to commit in place of {@code offset}. A tombstone at {@code offset} may only repeat the delete before
     * it. Until that delete is stored, the next task could not tell, so the commit stays before the delete.
     */
    public long committable(KafkaPartition partition, long offset) {
        return tombstones.committable(partition, offset);
    }

    public TombstoneRouter tombstones() {
        return tombstones;
    }

    public KnownColumns columnsOf(TableName table) {
        return columns.get(table, unused -> new KnownColumns(table, typeNames, () -> wanted.add(table)));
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
