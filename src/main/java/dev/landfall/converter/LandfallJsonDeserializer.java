package dev.landfall.converter;

import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Lets a plain consumer read Avro messages as JSON text. It takes the converter's settings. A bad message is a
 * {@code SerializationException}; a registry that stays down is a plain {@code KafkaException}.
 */
public final class LandfallJsonDeserializer implements Deserializer<String> {
    private final JsonCodec codec = new JsonCodec();

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        codec.configure(configs, isKey);
    }

    @Override
    public @Nullable String deserialize(String topic, byte @Nullable [] message) {
        return deserialize(topic, null, message);
    }

    @Override
    public @Nullable String deserialize(String topic, @Nullable Headers headers, byte @Nullable [] message) {
        return codec.call(converter ->
                (String) converter.toConnectData(topic, headers, message).value());
    }

    @Override
    public void close() {
        codec.close();
    }
}
