package dev.landfall.converter;

import java.util.Map;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Lets a plain producer send JSON text as Avro, with the schema of {@code use.schema.id} or {@code use.latest.version}.
 * It takes the converter's settings. JSON that does not fit is a {@code SerializationException}; a registry that stays
 * down is a plain {@code KafkaException}.
 */
public final class LandfallJsonSerializer implements Serializer<String> {
    private final JsonCodec codec = new JsonCodec();

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        codec.configure(configs, isKey);
    }

    @Override
    public byte @Nullable [] serialize(String topic, @Nullable String json) {
        return codec.call(converter -> converter.fromConnectData(topic, null, json));
    }

    @Override
    public void close() {
        codec.close();
    }
}
