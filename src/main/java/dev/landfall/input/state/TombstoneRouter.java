package dev.landfall.input.state;

import com.github.benmanes.caffeine.cache.Cache;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Caches;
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
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Gives tombstones their table, from what their topic has carried. A tombstone must go to the same table whichever task
 * reads it, and however often: each table drops only its own repeats, so a second table would land it twice.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A tombstone gets a table only from stored state, once all that this task has seen is stored too.
 *   <li>A tombstone whose key names no shard goes to the first table stored for its topic, and only if it was read
 *       before the topic showed a second target table.
 *   <li>If no table is stored, that fact is stored first. The partition's tombstones up to its first row then go to the
 *       table that is named after the topic.
 *   <li>That choice is stored before its batch is handed over. Two tasks can disagree on the first row, if compaction took
 *       it away between their fetches. The choice that was stored first stands, and a task that has already acted
 *       on another fails.
 * </ul>
 */
public final class TombstoneRouter {
    private static final int MAX_REMEMBERED_TABLES = 1 << 16;

    private enum Carried {
        UNKNOWN,
        FLAT,
        OTHER
    }

    /** What this task has read of one partition. */
    private static final class PartitionHistory {
        /** The topic of its last record, after any transform. A record with another topic starts a new history. */
        final String topic;

        Carried last = Carried.UNKNOWN;
        long firstRow = Long.MAX_VALUE;

        /** The offset of the last tombstone that went to the topic's first table. */
        long lastSoleTableTombstone = -1;

        /** The same, as it stood when the present poll began. */
        long lastOfEarlierPolls = -1;

        /** The same two, for tombstones that went to the table which is named after the topic. */
        long lastRowlessTombstone = -1;

        long lastRowlessOfEarlierPolls = -1;

        /** The last record's offset if that was a delete, else -1. */
        long deleteOffset = -1;

        long deleteKey;

        PartitionHistory(String topic) {
            this.topic = topic;
        }
    }

    private final TableSettings settings;
    private final StateCache stored;

    private final Map<KafkaPartition, PartitionHistory> histories = new HashMap<>();
    private final Map<String, TopicTables> tablesOfTopic = new HashMap<>();

    /** The tables whose rows have been checked against the stored state. */
    private final Cache<SourceTable, Boolean> learned = Caches.bounded(MAX_REMEMBERED_TABLES);

    /** A topic that mixes kinds of record is stored as not flat only once, or each record would cause a write. */
    private final Set<String> storedAsNotFlat = new HashSet<>();

    private final Set<String> notedKeyOfBytes = new HashSet<>();
    private boolean pollMadeChoice;

    /** A partition in which another task has stored a row before a tombstone that this one took to precede all rows. */
    private @Nullable KafkaPartition contested;

    /** Spares a run of other records the look-up of their partition: 3% of a worker's profile in parquet-fast. */
    private @Nullable KafkaPartition lastOther;

    private String lastOtherTopic = "";

    TombstoneRouter(TableSettings settings, StateCache stored) {
        this.settings = settings;
        this.stored = stored;
    }

    void partitionsOpened(Collection<KafkaPartition> opened) {
        lastOther = null;
        opened.stream().map(histories::get).filter(Objects::nonNull).forEach(history -> {
            history.last = Carried.UNKNOWN;
            history.deleteOffset = -1;
        });
    }

    /** Stores the last poll's choices. That waits until now, since a cancelled task can lose a row in its last poll. */
    void pollBegins() {
        if (contested != null) {
            throw new ConnectException(
                    "Another task read " + contested + " at the same time and saw a row that this one did not, so"
                            + " the two chose different tables for a null value. Restart the task; nothing is lost.");
        }
        if (pollMadeChoice) {
            pollMadeChoice = false;
            histories.forEach((kafkaPartition, history) -> {
                history.lastOfEarlierPolls = history.lastSoleTableTombstone;
                history.lastRowlessOfEarlierPolls = history.lastRowlessTombstone;
                storeNotes(kafkaPartition, history);
            });
        }
    }

    /** Notes a record that is not a flat change. */
    public void sawOther(String topic, KafkaPartition kafkaPartition) {
        if (kafkaPartition == lastOther && topic.equals(lastOtherTopic)) {
            return;
        }
        lastOther = kafkaPartition;
        lastOtherTopic = topic;
        PartitionHistory history = history(topic, kafkaPartition);
        history.last = Carried.OTHER;
        history.deleteOffset = -1;
        if (stored.view().isFlat(topic) && storedAsNotFlat.add(topic)) {
            learned.invalidateAll();
            stored.edit(state -> state.setNotFlat(topic));
        }
    }

    public void sawFlat(KafkaPartition kafkaPartition, long offset, SourceTable table) {
        lastOther = null;
        PartitionHistory history = history(table.topic(), kafkaPartition);
        history.last = Carried.FLAT;
        history.deleteOffset = -1;
        if (offset < history.firstRow) {
            history.firstRow = offset;
            storeNotes(kafkaPartition, history);
        }

        if (learned.asMap().putIfAbsent(table, true) == null
                && (tablesOf(table.topic()).lacks(table) || !stored.view().isFlat(table.topic()))) {

            stored.edit(state -> TopicTables.learn(table, state, settings));
            stateChanged();
        }
    }

    /** @param key a digest of the record's key */
    public void sawDelete(String topic, KafkaPartition kafkaPartition, long offset, long key) {
        PartitionHistory history = history(topic, kafkaPartition);
        history.deleteOffset = offset;
        history.deleteKey = key;
    }

    /** Notes whether a row's key of bytes was the text of one of the value's columns, or became a column itself. */
    public void sawKeyOfBytes(String topic, boolean text) {
        if (notedKeyOfBytes.add(topic) && !Objects.equals(stored.view().keyBytesAreText(topic), text)) {
            stored.edit(state -> state.setKeyBytesAreText(topic, text));
        }
    }

    /** @throws StateNeededException if no row has told this task, until the stored state is at hand */
    public boolean keyBytesAreText(String topic, boolean otherwise) {
        if (!notedKeyOfBytes.contains(topic) && !stored.isCurrent()) {
            throw new StateNeededException();
        }
        return Objects.requireNonNullElse(stored.view().keyBytesAreText(topic), otherwise);
    }

    boolean isContested() {
        return contested != null;
    }

    void stateChanged() {
        tablesOfTopic.clear();
        histories.forEach(this::storeNotes);
    }

    /** Stores what a replay of the partition needs to repeat this task's choices. */
    private void storeNotes(KafkaPartition kafkaPartition, PartitionHistory history) {
        String topic = history.topic;
        long firstRow = history.firstRow;
        long rowless = history.lastRowlessOfEarlierPolls;
        long until = stored.view().rowlessUntil(topic, kafkaPartition);
        if (history.lastRowlessTombstone >= until) {
            contested = kafkaPartition;
        } else if (rowless > stored.view().rowlessThrough(topic, kafkaPartition)) {
            stored.edit(state -> state.raiseRowlessThrough(topic, kafkaPartition, rowless));
        }
        if (stored.view().rowlessUntilGiven(topic, kafkaPartition, firstRow) < until) {
            stored.edit(state -> state.setRowlessUntil(
                    topic, kafkaPartition, state.rowlessUntilGiven(topic, kafkaPartition, firstRow)));
        }
        long tombstone = history.lastOfEarlierPolls;
        if (tombstone > stored.view().soleThrough(topic, kafkaPartition)
                && tablesOf(topic).targets().size() > 1) {
            stored.edit(state -> state.raiseSoleThrough(topic, kafkaPartition, tombstone));
        }
    }

    /** Whether a null value could be a delete, going by the partition's last record alone. */
    public boolean mayBeFlat(String topic, KafkaPartition kafkaPartition) {
        lastOther = null;
        return history(topic, kafkaPartition).last != Carried.OTHER;
    }

    /**
     * Whether the topic's latest records were flat changes, as this task or the stored state saw them.
     *
     * @throws StateNeededException until the stored state is at hand
     */
    public boolean isFlat(String topic, KafkaPartition kafkaPartition) {
        requireCurrent();
        return history(topic, kafkaPartition).last != Carried.UNKNOWN
                || stored.view().isFlat(topic);
    }

    public boolean wasEverFlat(String topic) {
        return stored.view().isKnown(topic);
    }

    private void requireCurrent() {
        if (!stored.isCurrent()) {
            throw new StateNeededException();
        }
    }

    /**
     * Null if the tombstone only repeats the delete before it.
     *
     * @param shard what the key names, or empty
     * @param fix how the producer can name a delete's table, for the error
     * @throws StateNeededException until the stored state is at hand
     * @throws BadValueException if its table cannot be known
     */
    public @Nullable SourceTable tableOfTombstone(
            SinkRecord record, KafkaPartition kafkaPartition, Document key, String shard, String fix) {
        requireCurrent();
        String topic = record.topic();
        long offset = record.originalKafkaOffset();
        PartitionHistory history = history(topic, kafkaPartition);
        if (offset < stored.view().rowlessUntil(topic, kafkaPartition)) {
            history.lastRowlessTombstone = Math.max(history.lastRowlessTombstone, offset);
            pollMadeChoice = true;
            return SourceTable.ofTopic(topic, "");
        }
        TopicTables tables = tablesOf(topic);
        if (tables.isEmpty()) {
            stored.edit(state -> {
                if (state.tables(topic).isEmpty()) {
                    state.setRowlessUntil(topic, kafkaPartition, Long.MAX_VALUE);
                }
            });
            throw new StateNeededException();
        }
        boolean repeatsDelete = tables.hasSeveralTables() && followsDelete(topic, kafkaPartition, offset, key);
        history.deleteOffset = -1;
        if (repeatsDelete) {
            return null;
        }

        return shard.isEmpty()
                ? soleTable(topic, kafkaPartition, offset, tables, fix)
                : tableOfShard(shard, tables, fix);
    }

    private boolean followsDelete(String topic, KafkaPartition kafkaPartition, long offset, Document key) {
        PartitionHistory history = history(topic, kafkaPartition);
        if (history.deleteOffset >= 0 && history.deleteOffset < offset) {
            return history.deleteKey == RecordKeys.digest(key);
        }
        FlatTopics.Delete storedDelete = stored.view().lastDelete(topic, kafkaPartition);
        return storedDelete != null
                && storedDelete.offset() < offset
                && offset <= storedDelete.next()
                && storedDelete.key() == RecordKeys.digest(key);
    }

    private SourceTable soleTable(
            String topic, KafkaPartition kafkaPartition, long offset, TopicTables tables, String fix) {
        if (tables.targets().size() > 1 && offset > stored.view().soleThrough(topic, kafkaPartition)) {
            throw new BadValueException("this null value deletes a row, but its topic carries several tables, such as "
                    + tables.targets().get(0) + " and " + tables.targets().get(1) + ", and its key names none. " + fix
                    + ". If they are one table under two names, join them in table.renames");
        }
        PartitionHistory history = history(topic, kafkaPartition);
        history.lastSoleTableTombstone = Math.max(history.lastSoleTableTombstone, offset);
        pollMadeChoice = true;
        return tables.first();
    }

    private static SourceTable tableOfShard(String shard, TopicTables tables, String fix) {
        SourceTable table = tables.byShard(shard);
        if (table == null && !tables.hasFixedTarget()) {
            throw new BadValueException("this null value deletes a row of " + BadValueException.quote(shard)
                    + ", but no row has shown which table that is. " + fix);
        }
        return table == null ? tables.first() : table;
    }

    /** See {@link StateCache#committable}. A topic of one table is never held back: its ledger has the delete. */
    long committable(KafkaPartition kafkaPartition, long offset) {
        PartitionHistory history = histories.get(kafkaPartition);
        if (history == null
                || history.deleteOffset < 0
                || offset <= history.deleteOffset
                || !tablesOf(history.topic).hasSeveralTables()) {
            return offset;
        }
        String topic = history.topic;
        FlatTopics.Delete delete = new FlatTopics.Delete(history.deleteOffset, offset, history.deleteKey);
        FlatTopics.Delete storedDelete = stored.view().lastDelete(topic, kafkaPartition);
        if (!delete.equals(storedDelete)) {
            stored.edit(state -> state.setLastDelete(topic, kafkaPartition, delete));
        }
        return storedDelete != null && storedDelete.offset() == delete.offset()
                ? Math.min(offset, storedDelete.next())
                : delete.offset();
    }

    private PartitionHistory history(String topic, KafkaPartition kafkaPartition) {
        PartitionHistory history = histories.get(kafkaPartition);
        if (history == null || !history.topic.equals(topic)) {
            history = new PartitionHistory(topic);
            histories.put(kafkaPartition, history);
        }
        return history;
    }

    private TopicTables tablesOf(String topic) {
        return tablesOfTopic.computeIfAbsent(topic, unused -> new TopicTables(topic, stored.view(), settings));
    }
}
