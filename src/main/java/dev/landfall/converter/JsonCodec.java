package dev.landfall.converter;

import dev.landfall.converter.wire.ConverterFailure;
import dev.landfall.converter.wire.ConverterSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** The converter with JSON payloads, and with the exceptions that a plain Kafka client expects. */
final class JsonCodec {
    private final LandfallAvroConverter converter = new LandfallAvroConverter();

    void configure(Map<String, ?> configs, boolean isKey) {
        Map<String, Object> settings = new HashMap<>(configs);
        settings.put(ConverterSettings.PAYLOAD_FORMAT, "json");
        // A plain client may give a strategy as a class.
        settings.replaceAll((key, value) -> value instanceof Class<?> type ? type.getName() : value);
        converter.configure(settings, isKey);
    }

    <T> @Nullable T call(Function<LandfallAvroConverter, @Nullable T> conversion) {
        try {
            return conversion.apply(converter);
        } catch (DataException e) {
            throw new SerializationException(e.getMessage());
        } catch (ConverterFailure e) {
            throw new KafkaException(e.getMessage(), e.getCause());
        }
    }

    void close() {
        converter.close();
    }
}
