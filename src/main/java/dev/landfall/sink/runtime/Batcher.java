package dev.landfall.sink.runtime;

import dev.landfall.base.Limits;
import dev.landfall.spool.Batch;
import dev.landfall.spool.RecordRows;
import dev.landfall.spool.SpoolSpace;
import dev.landfall.stage.StageOptions;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import dev.landfall.table.Timestamps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Gathers a task's rows into batches, decides when each is sealed, and holds it until it is published. For the task's thread alone. */
final class Batcher {
    /** A table's batches land one at a time, so more than these would only wait longer than they can in Kafka. */
    private static final int MAX_UNPUBLISHED = 1_000;

    /** Tables with no batch that keep what they have learned. One that is forgotten costs a request and a guess. */
    private static final int MAX_IDLE_TABLES = 4_096;

    /** A row above this is written while the task reads nothing, since each of the two takes several copies of a row. */
    private static final int HUGE_ROW_BYTES = Limits.ROW_BYTES / 4;

    /**
     * Rows cannot go to disk while they are being written, and a batch of so many files is written for minutes. So its rows
     * go each time that {@link #EARLY_SPILL_BYTES} have come, and leave the memory to the batches behind it. So does a huge row, since Connect needs unbroken room for the next.
     */
    private static final int MANY_FILES = 1_000;

    private static final long EARLY_SPILL_BYTES = 8 << 20;

    /** A batch only moves down this list. It takes rows until it is sealed, which its size can cause in any state. */
    private enum State {
        /** Younger than {@code file.max.age.ms}. */
        YOUNG,
        /** Old enough, but its table's previous batch is not published. It could not start sooner if it were sealed. */
        AWAITING_TABLE,
        /** Old enough and small. It waits, still open, until few enough other small batches are committing. */
        AWAITING_TURN,
        /** Complete, and waiting for the next poll and for earlier dead letters. */
        SEALED,
        /** With its table's {@link TableCommitQueue}. */
        HANDED_OVER
    }

    /** Makes a table's queue, which reports each batch to {@code done} from a background thread. */
    interface CommitQueues {
        TableCommitQueue create(TableName table, Consumer<TableCommitQueue.Committed> done);
    }

    private static final class TableBatches {
        final TableCommitQueue queue;
        final FileSizer sizer;

        @Nullable
        HeldBatch open;

        /** How many are sealed and not yet released. */
        int unpublished;

        /** Refusals that the table's open batch will count, or else its next. */
        long uncountedErrors;

        TableBatches(TableCommitQueue queue, FileSizer sizer) {
            this.queue = queue;
            this.sizer = sizer;
        }
    }

    private static final class HeldBatch {
        final Batch batch;
        final TableBatches table;
        State state = State.YOUNG;

        /** How many dead letters had been sent when it was sealed. */
        long deadLettersBefore;

        boolean tookTurn;

        /** How many files its fullest slot filled when that was last looked at. */
        int filesOfFullest;

        long nextEarlySpillAt = EARLY_SPILL_BYTES;

        /** Whether it was sealed on an estimated size, before any file of its table had been measured. */
        boolean sealedByGuess;

        HeldBatch(Batch batch, TableBatches table) {
            this.batch = batch;
            this.table = table;
        }

        long bytes() {
            return batch.spool().size();
        }

        boolean hasHugeRow() {
            return batch.largestRowBytes() > HUGE_ROW_BYTES;
        }
    }

    private final StageOptions options;
    private final long maxAgeMillis;
    private final SpoolSpace space;
    private final LongSupplier deadLettersSent;
    private final CommitQueues queues;
    private final Map<TableName, TableBatches> tables = new HashMap<>();

    /** Oldest first. */
    private final Map<Batch, HeldBatch> held = new LinkedHashMap<>();

    /** The same batches by their state, each set in the order in which they entered it. */
    private final Map<State, Set<HeldBatch>> byState = new EnumMap<>(State.class);

    private final Queue<TableCommitQueue.Committed> done = new ConcurrentLinkedQueue<>();
    private final List<TableBatches> justReleased = new ArrayList<>();

    /** Longest idle first. */
    private final Set<TableName> idle = new LinkedHashSet<>();

    /** The sum of {@link Batch#notesBytes}. */
    private long notesBytes;

    private long maxNotesBytes = Long.MAX_VALUE;
    private int backedUpTables;
    private int sealedWithHugeRow;
    private int turnsTaken;
    private int sealedByGuess;

    Batcher(
            StageOptions options,
            long maxAgeMillis,
            SpoolSpace space,
            LongSupplier deadLettersSent,
            CommitQueues queues) {
        this.options = options;
        this.maxAgeMillis = maxAgeMillis;
        this.space = space;
        this.deadLettersSent = deadLettersSent;
        this.queues = queues;
    }

    void add(TableName name, KafkaPartition from, long offset, long timestamp, RecordRows rows, long arrivedMillis) {
        TableBatches table = table(name);
        HeldBatch open = table.open;
        if (open == null) {
            open = new HeldBatch(new Batch(name, space.newSpool(), arrivedMillis), table);
            table.open = open;
            held.put(open.batch, open);
            in(State.YOUNG).add(open);
            idle.remove(name);
            notesBytes += open.batch.notesBytes();
        }
        Batch batch = open.batch;
        long notesBefore = batch.notesBytes();
        batch.add(from, offset, timestamp, rows);
        notesBytes += batch.notesBytes() - notesBefore;
        rows.clear();
        sealIfComplete(open);
        if (open.bytes() >= open.nextEarlySpillAt && (batch.expectedFiles() >= MANY_FILES || open.hasHugeRow())) {
            open.nextEarlySpillAt = open.bytes() + EARLY_SPILL_BYTES;
            space.spillEarly(batch.spool());
        }
        space.spillIfNeeded();
    }

    private void sealIfComplete(HeldBatch open) {
        FileSizer sizer = open.table.sizer;
        int filled = sizer.filesOfFullest(open.batch);
        if (filled > open.filesOfFullest) {
            open.filesOfFullest = filled;
            if (sizer.isWorthSealing(open.batch)) {
                seal(open);
                open.sealedByGuess = sizer.fillsFile(open.batch) && !sizer.isMeasured();
                sealedByGuess += open.sealedByGuess ? 1 : 0;
                return;
            }
            open.batch.setFullFiles(sizer.filesOfAll(open.batch));
        }
        if (FileSizer.isAtLimits(open.batch)) {
            seal(open);
        }
    }

    /** The memory that the batches take now. */
    long heldBytes() {
        return space.memoryBytes() + notesBytes;
    }

    /** Sets the memory that the batches may take. Rows can go to disk, so half of it is kept for what cannot. */
    void limitMemory(long bytes) {
        maxNotesBytes = bytes / 2;
        space.limitMemory(bytes - Math.min(notesBytes, maxNotesBytes));
    }

    void countError(TableName name) {
        table(name).uncountedErrors++;
        noteIfIdle(name);
    }

    private void noteIfIdle(TableName name) {
        TableBatches table = table(name);
        if (table.open == null && table.unpublished == 0 && idle.add(name) && idle.size() > MAX_IDLE_TABLES) {
            TableName oldest = idle.iterator().next();
            idle.remove(oldest);
            tables.remove(oldest);
        }
    }

    private TableBatches table(TableName name) {
        TableBatches table = tables.get(name);
        if (table == null) {
            table = new TableBatches(queues.create(name, done::add), new FileSizer(options));
            tables.put(name, table);
        }
        return table;
    }

    private Set<HeldBatch> in(State state) {
        return byState.computeIfAbsent(state, unused -> new LinkedHashSet<>());
    }

    private HeldBatch first(State state) {
        return in(state).iterator().next();
    }

    private void move(HeldBatch batch, State next) {
        if (batch.state != next) {
            in(batch.state).remove(batch);
            batch.state = next;
            in(next).add(batch);
        }
    }

    private void seal(HeldBatch open) {
        open.batch.countErrors(open.table.uncountedErrors);
        open.table.uncountedErrors = 0;
        open.table.open = null;
        open.table.unpublished++;
        backedUpTables += open.table.unpublished == MAX_UNPUBLISHED ? 1 : 0;
        sealedWithHugeRow += open.hasHugeRow() ? 1 : 0;
        open.deadLettersBefore = deadLettersSent.getAsLong();
        move(open, State.SEALED);
    }

    /**
     * Seals the old batches that could start to commit now. The others go on taking rows, which makes fewer files.
     *
     * @param turns how many small batches that were sealed by age may be unpublished at once
     */
    void sealOld(long nowMillis, int turns) {
        justReleased.forEach(this::advanceOld);
        justReleased.clear();
        while (millisToNextSeal(nowMillis) <= 0) {
            HeldBatch old = first(State.YOUNG);
            move(old, State.AWAITING_TABLE);
            advanceOld(old.table);
        }
        while (!in(State.AWAITING_TURN).isEmpty() && turnsTaken < turns) {
            HeldBatch next = first(State.AWAITING_TURN);
            seal(next);
            next.tookTurn = !TableCommitQueue.isLarge(next.batch);
            turnsTaken += next.tookTurn ? 1 : 0;
        }
    }

    private void advanceOld(TableBatches table) {
        HeldBatch open = table.open;
        if (open == null || open.state == State.YOUNG || table.unpublished > 0) {
            return;
        }
        if (TableCommitQueue.isLarge(open.batch)) {
            seal(open);
        } else {
            move(open, State.AWAITING_TURN);
        }
    }

    long millisToNextSeal(long nowMillis) {
        return in(State.YOUNG).isEmpty()
                ? Long.MAX_VALUE
                : maxAgeMillis
                        - Math.max(0, nowMillis - first(State.YOUNG).batch.openedMillis());
    }

    /**
     * Whether the task must stop reading. Its memory or its disk may be full; this then seals the largest batches. A table
     * may have too many batches waiting, or one with a huge row. Or a table's first full file is still being written: its
     * size will correct the guess, which would otherwise cut a whole backlog into files of the wrong size.
     */
    boolean needsPause() {
        if (space.isFull()) {
            sealHalf(HeldBatch::bytes);
        } else if (notesBytes > maxNotesBytes) {
            sealHalf(each -> each.batch.notesBytes());
        } else {
            return backedUpTables > 0 || sealedWithHugeRow > 0 || sealedByGuess > 0;
        }
        return true;
    }

    /** Seals the largest batches, until half of all that is held is on its way out. */
    private void sealHalf(ToLongFunction<HeldBatch> size) {
        List<HeldBatch> largestFirst = held.values().stream()
                .filter(each -> each.table.open == each)
                .sorted(Comparator.comparingLong(size).reversed())
                .toList();
        long total = held.values().stream().mapToLong(size).sum();
        long staying = largestFirst.stream().mapToLong(size).sum();
        for (int i = 0; staying > total / 2; i++) {
            staying -= size.applyAsLong(largestFirst.get(i));
            seal(largestFirst.get(i));
        }
    }

    /**
     * Hands over the sealed batches whose earlier dead letters are all stored.
     *
     * @param reading whether the task has new records to read, in which case a huge row waits for the pause
     */
    void handOver(long deadLettersStored, boolean reading) {
        while (hasSealed()
                && first(State.SEALED).deadLettersBefore <= deadLettersStored
                && !(reading && first(State.SEALED).hasHugeRow())) {
            HeldBatch next = first(State.SEALED);
            move(next, State.HANDED_OVER);
            next.table.queue.add(next.batch);
        }
    }

    /** Lets go of the batches that are published, and gives what became of them. */
    List<TableCommitQueue.Committed> release() {
        List<TableCommitQueue.Committed> released = new ArrayList<>(0);
        for (TableCommitQueue.Committed next = done.poll(); next != null; next = done.poll()) {
            HeldBatch published = Objects.requireNonNull(held.remove(next.batch()));
            in(State.HANDED_OVER).remove(published);
            turnsTaken -= published.tookTurn ? 1 : 0;
            sealedByGuess -= published.sealedByGuess ? 1 : 0;
            published.table.sizer.learn(next.result(), published.sealedByGuess);
            backedUpTables -= published.table.unpublished == MAX_UNPUBLISHED ? 1 : 0;
            sealedWithHugeRow -= published.hasHugeRow() ? 1 : 0;
            notesBytes -= published.batch.notesBytes();
            published.table.unpublished--;
            noteIfIdle(published.batch.table());
            published.batch.spool().release();
            justReleased.add(published.table);
            released.add(next);
        }
        return released;
    }

    boolean hasSealed() {
        return !in(State.SEALED).isEmpty();
    }

    boolean isLanding() {
        return hasSealed() || !in(State.HANDED_OVER).isEmpty();
    }

    /** When the oldest row that is not published came, or {@link Timestamps#NONE}. */
    long oldestRowMillis() {
        return held.isEmpty()
                ? Timestamps.NONE
                : held.keySet().iterator().next().openedMillis();
    }

    void forEachHeldOffset(ObjLongConsumer<KafkaPartition> visitor) {
        held.keySet().forEach(batch -> batch.forEachLowestOffset(visitor));
    }
}
