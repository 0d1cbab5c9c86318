package dev.landfall.sink.runtime;

import dev.landfall.commit.CommitResult;
import dev.landfall.commit.Committer;
import dev.landfall.destination.landing.LandingOptions;
import dev.landfall.sink.config.SettingNames;
import dev.landfall.sink.config.SinkConfig;
import dev.landfall.spool.Batch;
import dev.landfall.spool.RecordRows;
import dev.landfall.spool.SpoolSpace;
import dev.landfall.store.RetryingStore;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a task's rows into batches, decides when each is complete, and holds it until it is published. A batch is
 * open, then sealed, then handed over, then released. For the task's thread alone.
 */
final class Batcher {
    /** Bounds a batch's manifest and its ledger entry. */
    private static final int MAX_SLOTS = 10_000;

    /** Enough to keep the threads for small batches busy from one poll to the next. */
    private static final int MAX_LANDING_IN_TURN = 4 * Environment.Work.SMALL_BATCH.threads;

    /** More would take the processors from reading, and then each file has few rows and the backlog grows. */
    private static final int MAX_LANDING_IN_SHORTAGE = 2;

    private static final class Table {
        final TableCommitQueue lane;

        @Nullable
        Batch open;

        /** Stored bytes for each byte of rows. */
        double ratio;

        /** Whether the ratio comes from a file of about the full size. */
        boolean calibrated;

        long uncountedErrors;

        /** Batches that are sealed and not yet released. */
        int unpublished;

        Table(TableCommitQueue lane, double ratio) {
            this.lane = lane;
            this.ratio = ratio;
        }
    }

    /** @param deadLettersBefore how many dead letters had been sent when it was sealed */
    private record Sealed(Table table, Batch batch, long deadLettersBefore) {}

    private final LandingOptions options;
    private final long maxAgeMillis;
    private final RetryingStore target;
    private final Environment environment;
    private final BackgroundJobs background;
    private final SpoolSpace space;
    private final LongSupplier deadLettersSent;
    private final Map<TableName, Table> tables = new HashMap<>();

    /** Oldest first, as are the next four. An open batch is young until it reaches its age. */
    private final Set<Batch> held = new LinkedHashSet<>();

    private final Set<Batch> young = new LinkedHashSet<>();
    private final Set<Batch> open = new LinkedHashSet<>();
    private final Set<Batch> awaitingTurn = new LinkedHashSet<>();
    private final Deque<Sealed> sealed = new ArrayDeque<>();
    private final List<Table> justLanded = new ArrayList<>();
    private final Set<Batch> landingInTurn = new HashSet<>();
    private final Set<Batch> calibrating = new HashSet<>();
    private final Queue<TableCommitQueue.Done> done = new ConcurrentLinkedQueue<>();

    Batcher(
            SinkConfig config,
            RetryingStore target,
            Environment environment,
            BackgroundJobs background,
            SpoolSpace space,
            LongSupplier deadLettersSent) {
        this.options = config.landing();
        this.maxAgeMillis = config.getLong(SettingNames.FILE_MAX_AGE);
        this.target = target;
        this.environment = environment;
        this.background = background;
        this.space = space;
        this.deadLettersSent = deadLettersSent;
    }

    void add(TableName name, KafkaPartition source, long offset, long timestamp, RecordRows rows, long arrivedMillis) {
        Table table = table(name);
        Batch batch = table.open;
        if (batch == null) {
            batch = new Batch(name, space.newSpool(), arrivedMillis);
            table.open = batch;
            open.add(batch);
            young.add(batch);
            held.add(batch);
        }
        batch.add(source, offset, timestamp, rows);
        boolean fullSize = batch.mostBytesOfSlot() * table.ratio >= options.maxFileBytes();
        if (fullSize
                || batch.mostRowsOfSlot() >= options.maxFileRows()
                || batch.slots().size() >= MAX_SLOTS) {
            seal(batch);
            if (fullSize && !table.calibrated) {
                calibrating.add(batch);
            }
        }
        space.spillIfNeeded();
    }

    /** A refusal counts in the table's open batch, or else in its next. */
    void countError(TableName name) {
        table(name).uncountedErrors++;
    }

    private Table table(TableName name) {
        Table table = tables.get(name);
        if (table == null) {
            TableCommitQueue lane =
                    new TableCommitQueue(new Committer(target, options, name), background, environment, done::add);
            table = new Table(lane, options.format().typicalRatio());
            tables.put(name, table);
        }
        return table;
    }

    private void seal(Batch batch) {
        Table table = Objects.requireNonNull(tables.get(batch.table()));
        batch.countErrors(table.uncountedErrors);
        table.uncountedErrors = 0;
        table.open = null;
        table.unpublished++;
        open.remove(batch);
        young.remove(batch);
        awaitingTurn.remove(batch);
        sealed.add(new Sealed(table, batch, deadLettersSent.getAsLong()));
    }

    /**
     * An old batch stays open while its table's previous one lands, and a small one also until a thread is about to be
     * free. It could not start sooner, and files get fewer.
     */
    void sealOld(boolean processorsAreShort) {
        justLanded.forEach(this::sealIfDue);
        justLanded.clear();
        while (millisToNextSeal() <= 0) {
            Batch old = young.iterator().next();
            young.remove(old);
            sealIfDue(table(old.table()));
        }
        int turns = processorsAreShort ? MAX_LANDING_IN_SHORTAGE : MAX_LANDING_IN_TURN;
        while (!awaitingTurn.isEmpty() && landingInTurn.size() < turns) {
            Batch next = awaitingTurn.iterator().next();
            seal(next);
            if (!TableCommitQueue.isLarge(next)) {
                landingInTurn.add(next);
            }
        }
    }

    private void sealIfDue(Table table) {
        Batch batch = table.open;
        if (batch == null || table.unpublished > 0 || young.contains(batch)) {
            return;
        }
        if (TableCommitQueue.isLarge(batch)) {
            seal(batch);
        } else {
            awaitingTurn.add(batch);
        }
    }

    long millisToNextSeal() {
        return young.isEmpty()
                ? Long.MAX_VALUE
                : maxAgeMillis
                        - Math.max(
                                0,
                                environment.nowMillis()
                                        - young.iterator().next().openedMillis());
    }

    /**
     * Whether the task must stop reading: its buffers are full, in which case at least half of what they hold is now on
     * its way out; or a table's first full file is being measured, lest a backlog be cut by a guess.
     */
    boolean needsPause() {
        if (!space.isFull()) {
            return !calibrating.isEmpty();
        }
        long total = held.stream().mapToLong(batch -> batch.spool().size()).sum();
        long staying = open.stream().mapToLong(batch -> batch.spool().size()).sum();
        List<Batch> largestFirst = new ArrayList<>(open);
        largestFirst.sort(Comparator.comparingLong(batch -> -batch.spool().size()));
        for (int i = 0; staying > total / 2; i++) {
            staying -= largestFirst.get(i).spool().size();
            seal(largestFirst.get(i));
        }
        return true;
    }

    /** Hands over the sealed batches that no unacknowledged dead letter precedes. */
    void handOver(long deadLettersAcknowledged) {
        while (!sealed.isEmpty() && sealed.element().deadLettersBefore() <= deadLettersAcknowledged) {
            Sealed next = sealed.remove();
            next.table().lane.add(next.batch());
        }
    }

    /** Lets go of the batches that are published, and gives what became of them. */
    List<TableCommitQueue.Done> release() {
        List<TableCommitQueue.Done> released = new ArrayList<>(0);
        for (TableCommitQueue.Done next = done.poll(); next != null; next = done.poll()) {
            Table table = Objects.requireNonNull(tables.get(next.batch().table()));
            learnRatio(table, next.landed(), calibrating.remove(next.batch()));
            held.remove(next.batch());
            landingInTurn.remove(next.batch());
            next.batch().spool().release();
            released.add(next);
            table.unpublished--;
            justLanded.add(table);
        }
        return released;
    }

    /** A small file's ratio is mostly its header and footer, so it never replaces that of a large one. */
    private void learnRatio(Table table, CommitResult landed, boolean sealedBySize) {
        boolean large = landed.storedBytes() >= options.maxFileBytes() / 4
                || (sealedBySize && landed.records().repeats() == 0);
        if (landed.spooledBytes() > 0 && large) {
            table.ratio = (double) landed.storedBytes() / landed.spooledBytes();
            table.calibrated = landed.storedBytes() >= options.maxFileBytes() / 2 || table.calibrated;
        }
    }

    boolean hasSealed() {
        return !sealed.isEmpty();
    }

    boolean isLanding() {
        return held.size() > open.size();
    }

    /** When the oldest row that is not published came, or {@link Batch#NO_TIME}. */
    long oldestRowMillis() {
        return held.isEmpty() ? Batch.NO_TIME : held.iterator().next().openedMillis();
    }

    void forEachHeldOffset(ObjLongConsumer<KafkaPartition> visitor) {
        held.forEach(batch -> batch.forEachLowestOffset(visitor));
    }
}
