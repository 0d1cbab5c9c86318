package dev.landfall.sink.runtime;

import dev.landfall.commit.ConnectorState;
import dev.landfall.input.state.StateCache;
import dev.landfall.store.RetryingStore;
import dev.landfall.table.KafkaPartition;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * A task's view of its connector's state in the target. The generations are read before any partition is opened, and
 * never change for the task. If offsets were altered since, its positions would carry the wrong generation, so each
 * opening is followed by another read, and nothing lands or commits until that agrees.
 */
final class StateFetcher {
    private final RetryingStore target;
    private final BackgroundJobs background;
    private final String connector;
    private final ConnectorState atStart;
    private final Map<TopicPartition, KafkaPartition> sources = new HashMap<>();
    private final StateCache memory;
    private final AtomicReference<StateCache.@Nullable Answer> answer = new AtomicReference<>();
    private @Nullable KafkaPartition lastSource;

    /** Blocks through an outage. */
    StateFetcher(RetryingStore target, BackgroundJobs background, String connector, StateCache memory) {
        this.memory = memory;
        this.target = target;
        this.background = background;
        this.connector = connector;
        this.atStart = ConnectorState.read(target, connector);
        memory.accept(new StateCache.Answer(atStart.flatTopics(), Map.of()));
    }

    KafkaPartition source(String topic, int partition) {
        KafkaPartition source = lastSource;
        if (source == null || source.partition() != partition || !source.topic().equals(topic)) {
            source = sources.computeIfAbsent(
                    new TopicPartition(topic, partition),
                    unused -> new KafkaPartition(topic, partition, atStart.generation(topic, partition)));
            lastSource = source;
        }
        return source;
    }

    void partitionsOpened(Collection<TopicPartition> partitions) {
        memory.partitionsOpened(partitions.stream()
                .map(each -> source(each.topic(), each.partition()))
                .toList());
        exchange();
    }

    /** Brings the reader of records the answer to its last request, and starts on its next. */
    void exchange() {
        StateCache.Answer arrived = answer.getAndSet(null);
        if (arrived != null) {
            memory.accept(arrived);
        }
        StateCache.Request request = memory.takeRequest();
        if (request != null) {
            background.run(Environment.Work.STATE, () -> answer.set(serve(request)));
        }
    }

    private StateCache.Answer serve(StateCache.Request request) {
        ConnectorState now = request.edits().isEmpty()
                ? ConnectorState.read(target, connector)
                : ConnectorState.editFlatTopics(
                        target, connector, atStart, state -> request.edits().forEach(edit -> edit.accept(state)));
        if (!now.hasGenerationsOf(atStart)) {
            throw new ConnectException("The connector's offsets were altered after this task started. Restart the"
                    + " task; nothing is lost.");
        }
        return new StateCache.Answer(
                now.flatTopics(),
                request.tables().stream().collect(Collectors.toMap(table -> table, target::structuresOf)));
    }

    /** Whether batches may be handed over and offsets committed. */
    boolean isSettled() {
        return memory.isCurrent();
    }
}
