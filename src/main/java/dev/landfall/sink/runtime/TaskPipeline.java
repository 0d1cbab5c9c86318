package dev.landfall.sink.runtime;

import dev.landfall.base.BadValueException;
import dev.landfall.commit.Sweeper;
import dev.landfall.input.RecordReader;
import dev.landfall.input.routing.StateNeededException;
import dev.landfall.sink.config.SettingNames;
import dev.landfall.sink.config.SinkConfig;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpoolSpace;
import dev.landfall.store.Retrier;
import dev.landfall.store.RetryingStore;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * All that one task does between its start and its stop. It never seeks, and never touches the store on the task's
 * thread once it has started.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A batch is handed over in a later {@link #put} than the one that filled it: a cancelled task can lose a record
 *       in its last poll, and a mark past that record would hide it from the next task.
 *   <li>A batch is handed over only when earlier dead letters are stored, for the same reason.
 *   <li>No offset is committed past a record that a batch or a dead letter still holds, or that waits to be read.
 *   <li>Records are read in the order in which they came. Behind one that needs the target's state, all wait.
 * </ul>
 */
public final class TaskPipeline {
    private static final long IDLE_WAIT_MILLIS = 1_000;
    private static final long BUSY_WAIT_MILLIS = 50;
    private static final long SEALED_WAIT_MILLIS = 5;
    private static final int SWEEPS_PER_AGE = 4;

    private record Waiting(SinkRecord record, long arrivedMillis) {}

    private final Environment environment;
    private final TaskMetrics metrics;
    private final BackgroundJobs background;
    private final SpoolSpace space;
    private final StateFetcher state;
    private final RecordReader reader;
    private final DeadLetters deadLetters;
    private final Batcher batcher;
    private final CommitThrottle shortage;
    private final Sweeper sweeper;
    private final long sweepEveryMillis;
    private final AtomicBoolean sweeping = new AtomicBoolean();
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private long lastSweepMillis;
    private boolean paused;
    private boolean progressed;
    private volatile long oldestRowMillis = Batch.NO_TIME;

    public TaskPipeline(
            SinkConfig config, Environment environment, @Nullable ErrantRecordReporter reporter, TaskMetrics metrics) {
        this.environment = environment;
        this.metrics = metrics;
        Retrier retrier = new Retrier(environment, config.getLong(SettingNames.OUTAGE_TIMEOUT));
        metrics.gauge(Metric.STORE_RETRIES, retrier::retries);
        RetryingStore target = new RetryingStore(environment.store(), retrier, environment);
        background = new BackgroundJobs(environment);
        space = config.newSpoolSpace();
        space.deleteAbandoned();
        reader = new RecordReader(config.input());
        state = new StateFetcher(target, background, config.connector(), reader.memory());
        deadLetters = new DeadLetters(reporter);
        batcher = new Batcher(config, target, environment, background, space, deadLetters::sent);
        shortage = new CommitThrottle(environment);
        sweeper = new Sweeper(target, config.getLong(SettingNames.SWEEP_AGE));
        sweepEveryMillis = config.getLong(SettingNames.SWEEP_AGE) / SWEEPS_PER_AGE;
        metrics.gauge(Metric.VALUES_CUT, reader::valuesCut);
        metrics.gauge(Metric.BUFFER_MEMORY, space::memoryBytes);
        metrics.gauge(Metric.BUFFER_DISK, space::diskBytes);
        metrics.gauge(Metric.OLDEST_ROW_AGE, this::oldestRowAge);
    }

    public void partitionsOpened(Collection<TopicPartition> partitions) {
        // No offset was committed past these, so they come again.
        waiting.removeIf(next -> partitions.contains(
                new TopicPartition(next.record().originalTopic(), next.record().originalKafkaPartition())));
        state.partitionsOpened(partitions);
    }

    public void put(Collection<SinkRecord> records) {
        background.throwIfFailed();
        release();
        reader.memory().pollBegins();
        state.exchange();
        long acknowledged = deadLetters.acknowledged();
        if (state.isSettled()) {
            batcher.handOver(acknowledged);
        }
        shortage.workBegins();
        while (state.isSettled()
                && !waiting.isEmpty()
                && accept(waiting.element().record(), waiting.element().arrivedMillis())) {
            waiting.remove();
        }
        long now = environment.nowMillis();
        for (SinkRecord record : records) {
            if (!waiting.isEmpty() || !accept(record, now)) {
                waiting.add(new Waiting(record, now));
            }
        }
        shortage.workEnds();
        state.exchange();
        if (waiting.isEmpty()) {
            batcher.sealOld(shortage.isAcute());
        }
        paused = batcher.needsPause() || !waiting.isEmpty();

        metrics.set(Metric.PAUSED, paused ? 1 : 0);
        oldestRowMillis = batcher.oldestRowMillis();
        sweepIfDue();
    }

    /** False if the record must wait. */
    private boolean accept(SinkRecord record, long arrivedMillis) {
        KafkaPartition source = sourceOf(record);
        TableName table;
        try {
            table = reader.read(record, source);
        } catch (StateNeededException e) {
            return false;
        } catch (BadValueException e) {
            refuse(record, source, e);
            return true;
        } catch (RuntimeException e) {
            throw new ConnectException(
                    "Reading the record at " + DeadLetters.place(source, record.originalKafkaOffset()) + " failed", e);
        }
        if (table == null) {
            metrics.add(Metric.RECORDS_LEFT_OUT, 1);
            progressed = true;
        } else {
            Long timestamp = record.timestamp();
            batcher.add(
                    table,
                    source,
                    record.originalKafkaOffset(),
                    timestamp == null ? Batch.NO_TIME : timestamp,
                    reader.rows(),
                    arrivedMillis);
        }
        return true;
    }

    private KafkaPartition sourceOf(SinkRecord record) {
        return state.source(record.originalTopic(), record.originalKafkaPartition());
    }

    private void refuse(SinkRecord record, KafkaPartition source, BadValueException fault) {
        deadLetters.send(record, source, fault.getMessage());
        metrics.add(Metric.RECORDS_DEAD_LETTERED, 1);
        TableName table = reader.tableOfRefused(record);
        if (table != null) {
            batcher.countError(table);
        }
    }

    private void release() {
        for (TableCommitQueue.Done done : batcher.release()) {
            metrics.add(Metric.RECORDS_LANDED, done.landed().records().landed());
            metrics.add(Metric.RECORDS_REPLAYED, done.landed().records().repeats());
            metrics.add(Metric.RECORDS_LEFT_OUT, done.landed().records().leftOut());
            metrics.add(Metric.FILES, done.landed().files());
            metrics.add(Metric.BYTES, done.landed().storedBytes());
            metrics.add(Metric.LOST_RACES, done.landed().lostRaces());
            metrics.add(Metric.BATCHES, 1);
            metrics.add(Metric.COMMIT_TIME_TOTAL, done.millis());
            metrics.set(Metric.COMMIT_TIME_LAST, done.millis());
            progressed = true;
        }
    }

    private void sweepIfDue() {
        long now = environment.nowMillis();
        if (now - lastSweepMillis >= sweepEveryMillis && sweeping.compareAndSet(false, true)) {
            lastSweepMillis = now;
            background.run(Environment.Work.SWEEP, () -> {
                sweeper.sweep();
                sweeping.set(false);
            });
        }
    }

    public boolean isPaused() {
        return paused;
    }

    /** Whether offsets can be committed that could not when this was last true. */
    public boolean takeProgress() {
        boolean ready = progressed && state.isSettled();
        progressed &= !ready;
        return ready;
    }

    /** How soon {@link #put} should be called again, even with no records. */
    public long waitMillis() {
        if (!waiting.isEmpty()) {
            return SEALED_WAIT_MILLIS;
        }
        long wait = batcher.hasSealed() && state.isSettled()
                ? SEALED_WAIT_MILLIS
                : batcher.isLanding() || !state.isSettled() ? BUSY_WAIT_MILLIS : IDLE_WAIT_MILLIS;
        return Math.max(1, Math.min(wait, batcher.millisToNextSeal()));
    }

    /** Never throws: Connect would only rewind. A fault comes out of the next {@link #put}. */
    public Map<TopicPartition, OffsetAndMetadata> committable(Map<TopicPartition, OffsetAndMetadata> consumed) {
        try {
            release();
            state.exchange();
            deadLetters.acknowledged();
        } catch (RuntimeException e) {
            background.fail(e);
            return Map.of();
        }
        if (!state.isSettled()) {
            return Map.of();
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(consumed);
        ObjLongConsumer<KafkaPartition> holdBack = (source, held) -> offsets.computeIfPresent(
                new TopicPartition(source.topic(), source.partition()),
                (partition, offset) -> offset.offset() <= held ? offset : new OffsetAndMetadata(held));
        batcher.forEachHeldOffset(holdBack);
        deadLetters.forEachHeldOffset(holdBack);
        waiting.forEach(
                next -> holdBack.accept(sourceOf(next.record()), next.record().originalKafkaOffset()));
        Map.copyOf(offsets).forEach((partition, offset) -> {
            KafkaPartition source = state.source(partition.topic(), partition.partition());
            holdBack.accept(source, reader.memory().committable(source, offset.offset()));
        });
        // If that left something to store, commit again once it is.
        progressed |= !state.isSettled();
        return offsets;
    }

    private long oldestRowAge() {
        long since = oldestRowMillis;
        return since == Batch.NO_TIME ? 0 : Math.max(0, environment.nowMillis() - since);
    }

    /** Drops the rows that wait. Their offsets were not committed, so the next task reads them again. */
    public void close() {
        space.close();
    }
}
