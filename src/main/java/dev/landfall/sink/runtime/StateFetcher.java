package dev.landfall.sink.runtime;

import dev.landfall.commit.ConnectorState;
import dev.landfall.commit.Destination;
import dev.landfall.commit.Ledger;
import dev.landfall.input.state.FlatTopics;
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
 * Reads and writes the connector's state in the background, on behalf of the {@link StateCache}.
 *
 * <p>The generations are read before any partition is opened, and never change for the task. If offsets were altered
 * since, its records would carry the wrong generation. So each opening of partitions is followed by another read, and
 * nothing lands or commits until that agrees with the first.
 */
final class StateFetcher {
    private final RetryingStore target;
    private final Destination destination;
    private final BackgroundJobs background;
    private final String connector;
    private final ConnectorState atStart;
    private final Map<TopicPartition, KafkaPartition> kafkaPartitions = new HashMap<>();
    private final StateCache cache;
    private final AtomicReference<StateCache.@Nullable Answer> answer = new AtomicReference<>();

    /** Saves 1% of a worker's profile in parquet-fast. */
    private @Nullable KafkaPartition last;

    /** Blocks through an outage. */
    StateFetcher(
            RetryingStore target,
            Destination destination,
            BackgroundJobs background,
            String connector,
            StateCache cache) {
        this.cache = cache;
        this.target = target;
        this.destination = destination;
        this.background = background;
        this.connector = connector;
        this.atStart = ConnectorState.read(target, connector);
        cache.accept(new StateCache.Answer(new FlatTopics(atStart.copyOfJson()), Map.of()));
    }

    KafkaPartition kafkaPartition(String topic, int partition) {
        if (last == null || last.partition() != partition || !last.topic().equals(topic)) {
            last = kafkaPartitions.computeIfAbsent(new TopicPartition(topic, partition), this::withGeneration);
        }
        return last;
    }

    private KafkaPartition withGeneration(TopicPartition each) {
        return new KafkaPartition(each.topic(), each.partition(), atStart.generation(each.topic(), each.partition()));
    }

    void partitionsOpened(Collection<TopicPartition> partitions) {
        cache.partitionsOpened(partitions.stream()
                .map(each -> kafkaPartition(each.topic(), each.partition()))
                .toList());
        exchange();
    }

    /** Gives the cache the answer to its last request, if that has come, and starts on its next. */
    void exchange() {
        StateCache.Answer arrived = answer.getAndSet(null);
        if (arrived != null) {
            cache.accept(arrived);
        }
        StateCache.Request request = cache.takeRequest();
        if (request != null) {
            background.run(Environment.Work.STATE, () -> answer.set(serve(request)));
        }
    }

    private StateCache.Answer serve(StateCache.Request request) {
        ConnectorState now = request.edits().isEmpty()
                ? ConnectorState.read(target, connector)
                : ConnectorState.edit(
                        target,
                        connector,
                        atStart,
                        json -> request.edits().forEach(edit -> edit.accept(new FlatTopics(json))));
        if (!now.hasGenerationsOf(atStart)) {
            throw new ConnectException("The connector's offsets were altered after this task started. Restart the"
                    + " task; nothing is lost.");
        }
        return new StateCache.Answer(
                new FlatTopics(now.copyOfJson()),
                request.tables().stream()
                        .collect(Collectors.toMap(
                                table -> table, table -> Ledger.schemasOf(target, destination, table))));
    }

    /** Whether batches may be handed over and offsets committed. */
    boolean isSettled() {
        return cache.isCurrent();
    }
}
