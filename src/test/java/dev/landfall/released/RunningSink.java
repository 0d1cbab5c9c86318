package dev.landfall.released;

import dev.landfall.sink.LandfallSinkConnector;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** A feed's connector and its one task, called as a worker calls them, with their own threads and clock. */
final class RunningSink implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(10);

    private final SinkConnector connector = new LandfallSinkConnector();
    private final SinkTask task;
    private final TopicPartition partition;
    private long nextOffset;

    RunningSink(Feed feed, Path lake) throws ReflectiveOperationException {
        partition = new TopicPartition(feed.name(), 0);
        connector.start(feed.settings(lake.toString()));
        task = (SinkTask) connector.taskClass().getConstructor().newInstance();
        task.initialize((SinkTaskContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SinkTaskContext.class},
                (self, method, arguments) -> method.getName().equals("assignment") ? Set.of(partition) : null));
        try {
            task.start(connector.taskConfigs(1).get(0));
            task.open(Set.of(partition));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Starts a task, lands the feed's batches from {@code first} to {@code last}, and stops it. */
    static void land(Feed feed, Path lake, int first, int last) throws ReflectiveOperationException {
        try (RunningSink sink = new RunningSink(feed, lake)) {
            sink.put(feed.records(first, last));
            awaitCommitted(List.of(sink));
        }
    }

    /** As Connect's offsets API does: for every partition, and then for the feed's own. */
    static void alterOffsets(Feed feed, Path lake) {
        SinkConnector connector = new LandfallSinkConnector();
        connector.alterOffsets(feed.settings(lake.toString()), Map.of());
        connector.alterOffsets(feed.settings(lake.toString()), Map.of(new TopicPartition(feed.name(), 0), 0L));
    }

    void put(List<SinkRecord> records) {
        task.put(records);
        nextOffset = records.get(records.size() - 1).kafkaOffset() + 1;
    }

    /** Polls until the tasks let every offset be committed. Throws what a task throws. */
    static void awaitCommitted(List<RunningSink> sinks) {
        List<RunningSink> busy = new ArrayList<>(sinks);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!busy.isEmpty()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("The records of " + busy.get(0).partition + " did not land");
            }
            LockSupport.parkNanos(POLL.toNanos());
            busy.removeIf(RunningSink::poll);
        }
    }

    private boolean poll() {
        task.put(List.of());
        Map<TopicPartition, OffsetAndMetadata> consumed = Map.of(partition, new OffsetAndMetadata(nextOffset));
        return task.preCommit(consumed).equals(consumed);
    }

    @Override
    public void close() {
        task.stop();
        connector.stop();
    }
}
