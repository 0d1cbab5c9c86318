package dev.landfall.sink;

import dev.landfall.commit.ConnectorState;
import dev.landfall.commit.Target;
import dev.landfall.input.TopicMemory;
import dev.landfall.table.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * A task's view of its connector's state in the target. The generations are read before any partition is opened, and
 * never change for the task. If offsets were altered since, its positions would carry the wrong generation, so each
 * opening is followed by another read, and nothing lands or commits until that agrees.
 */
final class StateWatch {
    private final Target target;
    private final Background background;
    private final String connector;
    private final ConnectorState atStart;
    private final Map<TopicPartition, Source> sources = new HashMap<>();
    private final AtomicInteger unfinished = new AtomicInteger();
    private final AtomicReference<@Nullable ConnectorState> unread;
    private @Nullable Source lastSource;

    /** Blocks through an outage. */
    StateWatch(Target target, Background background, String connector) {
        this.target = target;
        this.background = background;
        this.connector = connector;
        this.atStart = ConnectorState.read(target, connector);
        this.unread = new AtomicReference<>(atStart);
    }

    Source source(String topic, int partition) {
        Source source = lastSource;
        if (source == null || source.partition() != partition || !source.topic().equals(topic)) {
            source = sources.computeIfAbsent(
                    new TopicPartition(topic, partition),
                    unused -> new Source(topic, partition, atStart.generation(topic, partition)));
            lastSource = source;
        }
        return source;
    }

    void partitionsOpened() {
        inBackground(() -> {
            ConnectorState now = ConnectorState.read(target, connector);
            if (!now.hasGenerationsOf(atStart)) {
                throw new ConnectException("The connector's offsets were altered after this task started. Restart the"
                        + " task; nothing is lost.");
            }
            unread.set(now);
        });
    }

    /** Passes on what other tasks have stored about flat topics, and stores what this one has learned. */
    void exchange(TopicMemory topics) {
        ConnectorState latest = unread.getAndSet(null);
        if (latest != null) {
            topics.addHints(latest.flatTopics());
        }
        Map<String, String> hints = topics.takeNewHints();
        if (!hints.isEmpty()) {
            inBackground(() -> ConnectorState.rememberFlatTopics(target, connector, hints));
        }
    }

    /** Whether batches may be handed over and offsets committed. */
    boolean isSettled() {
        return unfinished.get() == 0;
    }

    private void inBackground(Runnable job) {
        unfinished.incrementAndGet();
        background.run(Environment.Work.STATE, () -> {
            job.run();
            unfinished.decrementAndGet();
        });
    }
}
