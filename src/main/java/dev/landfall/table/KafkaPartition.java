package dev.landfall.table;

/** A Kafka partition as it was before any transform, and the generation in which a task reads it. */
public record KafkaPartition(String topic, int partition, long generation) {

    @Override
    public String toString() {
        return topic + "-" + partition;
    }
}
