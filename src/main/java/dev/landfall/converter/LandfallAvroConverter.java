package dev.landfall.converter;

import dev.landfall.base.BadValueException;
import dev.landfall.converter.wire.ConverterMetrics;
import dev.landfall.converter.wire.ConverterSettings;
import dev.landfall.converter.wire.MessageReader;
import dev.landfall.converter.wire.MessageWriter;
import dev.landfall.converter.wire.PayloadFormat;
import dev.landfall.converter.wire.SchemaResolver;
import dev.landfall.registry.loader.RegistryLoader;
import java.io.Closeable;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes Avro in Confluent's wire format, with schemas from a Confluent registry or a catalog. Thread-safe.
 *
 * <p>A bad message or value is a {@link DataException}. An outage that outlasts its timeout, or a denied login, is an
 * {@link Error}, so that it fails the task and no error tolerance can skip a good record.
 */
public final class LandfallAvroConverter implements Converter, Versioned, Closeable {
    private record Configured(
            ConverterSettings settings,
            ConverterMetrics metrics,
            SchemaResolver schemas,
            MessageReader reader,
            MessageWriter writer) {}

    private @Nullable Configured configured;

    @Override
    public void configure(Map<String, ?> configs, boolean isKey) {
        ConverterSettings settings = new ConverterSettings(configs, isKey);
        ConverterMetrics metrics = new ConverterMetrics();
        SchemaResolver schemas = new SchemaResolver(RegistryLoader.open(configs), settings, metrics);
        close();
        metrics.publish(isKey);
        configured = new Configured(
                settings,
                metrics,
                schemas,
                new MessageReader(settings, schemas, metrics),
                new MessageWriter(settings, schemas, metrics));
    }

    @Override
    public SchemaAndValue toConnectData(@Nullable String topic, byte @Nullable [] value) {
        return toConnectData(topic, null, value);
    }

    @Override
    public SchemaAndValue toConnectData(@Nullable String topic, @Nullable Headers headers, byte @Nullable [] value) {
        try {
            return value == null
                    ? SchemaAndValue.NULL
                    : configured().reader().read(String.valueOf(topic), headers, value);
        } catch (BadValueException e) {
            throw refusal("read", topic, e.getMessage());
        }
    }

    @Override
    public byte @Nullable [] fromConnectData(@Nullable String topic, @Nullable Schema schema, @Nullable Object value) {
        if (value == null) {
            if (schema != null && !schema.isOptional() && configured().settings().format == PayloadFormat.STRUCT) {
                throw refusal("write", topic, "it is null, but its schema is not optional");
            }
            return null;
        }
        try {
            return configured().writer().write(String.valueOf(topic), schema, value);
        } catch (BadValueException e) {
            throw refusal("write", topic, e.getMessage());
        }
    }

    @Override
    public ConfigDef config() {
        return ConverterSettings.definition();
    }

    @Override
    public String version() {
        return Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unknown");
    }

    @Override
    public void close() {
        if (configured != null) {
            configured.metrics().withdraw();
            configured.schemas().close();
        }
    }

    private Configured configured() {
        return Objects.requireNonNull(configured, "configure was not called");
    }

    private DataException refusal(String verb, @Nullable String topic, String reason) {
        return new DataException("Cannot " + verb + " the " + (configured().settings().key ? "key" : "value")
                + " of a record on topic " + topic + ": " + reason);
    }
}
