package dev.landfall.input.state;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Warnings;
import dev.landfall.input.InputOptions;
import dev.landfall.input.document.Document;
import dev.landfall.input.routing.RecordKeys;
import dev.landfall.input.routing.SourceTable;
import dev.landfall.input.routing.StateNeededException;
import dev.landfall.input.routing.TableSettings;
import dev.landfall.table.KafkaPartition;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives tombstones their table, from what their topic has carried. A tombstone must go to the same table whichever task
 * reads it, and however often, since each table drops only its own repeats.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A tombstone gets a table only from stored state, once all that this task has seen is stored too.
 *   <li>One whose key names no table goes only to the first table stored for its topic, and only if it was read before a
 *       second target showed.
 *   <li>If no table is stored, that is itself stored first: the partition's tombstones up to its first row then go to
 *       the table that is named after the topic.
 * </ul>
 */
public final class TombstoneRouter {
    private static final int MAX_REMEMBERED_TABLES = 1 << 16;
    private static final String FIX =
            "Let Debezium send deletes as rows, with delete.tombstone.handling.mode=rewrite in its flattening transform";

    private enum Carried {
        UNKNOWN,
        FLAT,
        OTHER
    }

    /** What this task has read of one partition. */
    private static final class Partition {
        /** The topic that its last record had after any transform. The rest is about records with that topic. */
        final String topic;

        Carried last = Carried.UNKNOWN;
        long firstRow = Long.MAX_VALUE;

        /** The last tombstone that went to the topic's first table, and the last such one before the present poll. */
        long lastUnrouted = -1;

        long lastUnroutedOfEarlierPolls = -1;

        /** The last record's offset if that was a delete, else -1. */
        long deleteOffset = -1;

        long deleteKey;

        Partition(String topic) {
            this.topic = topic;
        }
    }

    private final InputOptions options;
    private final StateCache target;
    private final Warnings warnings;
    private final Map<KafkaPartition, Partition> partitions = new HashMap<>();
    private final Map<String, TopicTables> tablesOfTopic = new HashMap<>();
    private final Set<SourceTable> learned = new HashSet<>();

    /** A topic that mixes kinds of record is stored as not flat only once, or each record would cause a write. */
    private final Set<String> storedAsNotFlat = new HashSet<>();

    private final Set<String> notedKeyOfBytes = new HashSet<>();
    private boolean pollHadUnrouted;

    /** Spares a run of plain records the look-up of their partition. */
    private @Nullable KafkaPartition lastOther;

    private String lastOtherTopic = "";

    TombstoneRouter(InputOptions options, StateCache target, Warnings warnings) {
        this.options = options;
        this.target = target;
        this.warnings = warnings;
    }

    void partitionsOpened(Collection<KafkaPartition> opened) {
        lastOther = null;
        opened.stream().map(partitions::get).filter(Objects::nonNull).forEach(partition -> {
            partition.last = Carried.UNKNOWN;
            partition.deleteOffset = -1;
        });
    }

    /** A cancelled task can lose a row in its last poll, so the choices of a poll are stored only once another follows. */
    void pollBegins() {
        if (pollHadUnrouted) {
            pollHadUnrouted = false;
            partitions.forEach((source, partition) -> {
                partition.lastUnroutedOfEarlierPolls = partition.lastUnrouted;
                storeNotes(source, partition);
            });
        }
    }

    public void sawOther(String topic, KafkaPartition source) {
        if (source == lastOther && topic.equals(lastOtherTopic)) {
            return;
        }
        lastOther = source;
        lastOtherTopic = topic;
        Partition partition = partition(topic, source);
        partition.last = Carried.OTHER;
        partition.deleteOffset = -1;
        if (target.view().isFlat(topic) && storedAsNotFlat.add(topic)) {
            learned.clear();
            target.edit(state -> state.setNotFlat(topic));
        }
    }

    public void sawFlat(KafkaPartition source, long offset, SourceTable table) {
        lastOther = null;
        Partition partition = partition(table.topic(), source);
        partition.last = Carried.FLAT;
        partition.deleteOffset = -1;
        if (offset < partition.firstRow) {
            partition.firstRow = offset;
            storeNotes(source, partition);
        }
        if (learned.size() >= MAX_REMEMBERED_TABLES) {
            learned.clear();
        }
        if (learned.add(table)
                && (tablesOf(table.topic()).lacks(table) || !target.view().isFlat(table.topic()))) {
            TableSettings settings = options.tables();
            target.edit(state -> TopicTables.learn(table, state, settings));
            stateChanged();
        }
    }

    /** @param key a digest of the record's key */
    public void sawDelete(String topic, KafkaPartition source, long offset, long key) {
        Partition partition = partition(topic, source);
        partition.deleteOffset = offset;
        partition.deleteKey = key;
    }

    /** Notes whether a row's key of bytes was the text of one of the value's columns, or became a column itself. */
    public void sawKeyOfBytes(String topic, boolean text) {
        if (notedKeyOfBytes.add(topic) && !Objects.equals(target.view().keyBytesAreText(topic), text)) {
            target.edit(state -> state.setKeyBytesAreText(topic, text));
        }
    }

    /** @throws StateNeededException if no row has told this task, until the stored state is at hand */
    public boolean keyBytesAreText(String topic, boolean otherwise) {
        if (!notedKeyOfBytes.contains(topic) && !target.isCurrent()) {
            throw new StateNeededException();
        }
        return Objects.requireNonNullElse(target.view().keyBytesAreText(topic), otherwise);
    }

    void stateChanged() {
        tablesOfTopic.clear();
        partitions.forEach(this::storeNotes);
    }

    /** Stores what a replay of the partition needs to repeat this task's choices. */
    private void storeNotes(KafkaPartition source, Partition partition) {
        String topic = partition.topic;
        long firstRow = partition.firstRow;
        if (target.view().rowlessUntil(topic, source) > firstRow) {
            target.edit(state ->
                    state.setRowlessUntil(topic, source, Math.min(firstRow, state.rowlessUntil(topic, source))));
        }
        long tombstone = partition.lastUnroutedOfEarlierPolls;
        if (tombstone > target.view().soleThrough(topic, source)
                && tablesOf(topic).targets().size() > 1) {
            target.edit(state -> state.raiseSoleThrough(topic, source, tombstone));
        }
    }

    /** Whether a null value could be a delete, going by the partition's last record alone. */
    public boolean mayBeFlat(String topic, KafkaPartition source) {
        lastOther = null;
        return partition(topic, source).last != Carried.OTHER;
    }

    /**
     * Null if the tombstone is to be left out.
     *
     * @throws StateNeededException until the stored state is at hand
     * @throws BadValueException if its table cannot be known
     */
    public @Nullable SourceTable tableOfTombstone(String topic, KafkaPartition source, long offset, Document key) {
        if (!target.isCurrent()) {
            throw new StateNeededException();
        }
        Partition partition = partition(topic, source);
        if (options.input() == InputOptions.Input.AUTO
                && partition.last == Carried.UNKNOWN
                && !target.view().isFlat(topic)) {
            if (!target.view().isKnown(topic)) {
                warnings.once(
                        "null value in " + topic,
                        () -> "Left out a null value at " + source + " offset " + offset
                                + ", since no record before it shows what the topic carries. If null values are deletes, set"
                                + " input=debezium_flat.");
            }
            return null;
        }
        if (offset < target.view().rowlessUntil(topic, source)) {
            return SourceTable.ofTopic(topic, "");
        }
        TopicTables tables = tablesOf(topic);
        if (tables.isEmpty()) {
            target.edit(state -> {
                if (state.tables(topic).isEmpty()) {
                    state.setRowlessUntil(topic, source, Long.MAX_VALUE);
                }
            });
            throw new StateNeededException();
        }
        boolean repeatsDelete = tables.hasSeveralTables() && followsDelete(topic, source, offset, key);
        partition.deleteOffset = -1;
        if (repeatsDelete) {
            return null;
        }
        String route = SourceTable.routeOf(key);
        return route.isEmpty() ? unrouted(topic, source, offset, tables) : routed(route, tables);
    }

    private boolean followsDelete(String topic, KafkaPartition source, long offset, Document key) {
        Partition partition = partition(topic, source);
        if (partition.deleteOffset >= 0 && partition.deleteOffset < offset) {
            return partition.deleteKey == RecordKeys.digest(key);
        }
        FlatTopics.Delete stored = target.view().lastDelete(topic, source);
        return stored != null
                && stored.offset() < offset
                && offset <= stored.next()
                && stored.key() == RecordKeys.digest(key);
    }

    private SourceTable unrouted(String topic, KafkaPartition source, long offset, TopicTables tables) {
        if (tables.targets().size() > 1 && offset > target.view().soleThrough(topic, source)) {
            throw new BadValueException("this null value deletes a row, but its topic carries several tables, such as "
                    + tables.targets().get(0) + " and " + tables.targets().get(1) + ", and its key names none. " + FIX
                    + ". If they are one table under two names, join them in table.renames");
        }
        Partition partition = partition(topic, source);
        partition.lastUnrouted = Math.max(partition.lastUnrouted, offset);
        pollHadUnrouted = true;
        return tables.first();
    }

    private static SourceTable routed(String route, TopicTables tables) {
        SourceTable table = tables.byRoute(route);
        if (table == null && !tables.hasFixedTarget()) {
            throw new BadValueException("this null value deletes a row of " + BadValueException.quote(route)
                    + ", but no row has shown which table that is. " + FIX);
        }
        return table == null ? tables.first() : table;
    }

    /** See {@link StateCache#committable}. With one table there is no need: its ledger remembers the delete. */
    long committable(KafkaPartition source, long offset) {
        Partition partition = partitions.get(source);
        if (partition == null
                || partition.deleteOffset < 0
                || offset <= partition.deleteOffset
                || !tablesOf(partition.topic).hasSeveralTables()) {
            return offset;
        }
        String topic = partition.topic;
        FlatTopics.Delete delete = new FlatTopics.Delete(partition.deleteOffset, offset, partition.deleteKey);
        FlatTopics.Delete stored = target.view().lastDelete(topic, source);
        if (!delete.equals(stored)) {
            target.edit(state -> state.setLastDelete(topic, source, delete));
        }
        return stored != null && stored.offset() == delete.offset() ? Math.min(offset, stored.next()) : delete.offset();
    }

    private Partition partition(String topic, KafkaPartition source) {
        Partition partition = partitions.get(source);
        if (partition == null || !partition.topic.equals(topic)) {
            partition = new Partition(topic);
            partitions.put(source, partition);
        }
        return partition;
    }

    private TopicTables tablesOf(String topic) {
        return tablesOfTopic.computeIfAbsent(topic, unused -> new TopicTables(topic, target.view(), options.tables()));
    }
}
