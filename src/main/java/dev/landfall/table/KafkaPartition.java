package dev.landfall.table;

/**
 * A partition of a topic, as Kafka has it before any transform.
 *
 * @param generation rises each time the partition's offsets are altered on purpose, so that its records land again
 */
public record KafkaPartition(String topic, int partition, long generation) {

    @Override
    public String toString() {
        return topic + "-" + partition;
    }
}
