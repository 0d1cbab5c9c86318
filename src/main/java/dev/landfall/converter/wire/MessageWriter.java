package dev.landfall.converter.wire;

import dev.landfall.avro.Frame;
import dev.landfall.avro.SchemaParser;
import dev.landfall.avro.Transcoder;
import dev.landfall.avro.connect.RawAvro;
import dev.landfall.avro.connect.write.ConnectToAvro;
import dev.landfall.avro.json.JsonToAvro;
import dev.landfall.base.BadValueException;
import dev.landfall.base.BinaryReader;
import dev.landfall.base.BinaryWriter;
import dev.landfall.converter.wire.SchemaResolver.Found;
import dev.landfall.json.JsonReader;
import dev.landfall.registry.catalog.Compatibility;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Turns payloads into messages. All that depends only on the topic and the schema is done once. Thread-safe. */
public final class MessageWriter {
    private static final int SPARE_BYTES = 64;
    private static final int LARGEST_GUESS = 16 << 10;

    @FunctionalInterface
    private interface Encoder {
        void write(Object value, BinaryWriter out);
    }

    /** A payload's own Avro schema, and how to write it so. */
    private record Payload(org.apache.avro.Schema schema, Encoder encoder) {}

    private record Plan(int id, org.apache.avro.Schema schema, Encoder encoder) {}

    private record ByContent(String topic, @Nullable Schema schema) {}

    /** Comparing or hashing a schema walks all of it, and most connectors hand over the same instance each time. */
    private record ByInstance(String topic, @Nullable Schema schema) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof ByInstance that && schema == that.schema && topic.equals(that.topic);
        }

        @Override
        public int hashCode() {
            return 31 * topic.hashCode() + System.identityHashCode(schema);
        }
    }

    private final ConverterSettings settings;
    private final SchemaResolver schemas;
    private final ConverterMetrics metrics;
    private final Cache<ByInstance, Expiring<Plan>> byInstance = new Cache<>();
    private final Cache<ByContent, Expiring<Plan>> byContent = new Cache<>();
    private final Cache<List<String>, Integer> ids = new Cache<>();
    private final Cache<String, Expiring<Found>> chosenById = new Cache<>();
    private int sizeGuess = SPARE_BYTES;

    public MessageWriter(ConverterSettings settings, SchemaResolver schemas, ConverterMetrics metrics) {
        this.settings = settings;
        this.schemas = schemas;
        this.metrics = metrics;
    }

    public byte[] write(String topic, @Nullable Schema schema, Object value) {
        Plan plan = plan(topic, settings.format == PayloadFormat.JSON ? null : schema);
        BinaryWriter out = Frame.start(plan.id(), sizeGuess);
        plan.encoder().write(value, out);
        sizeGuess = Math.min(out.size() + SPARE_BYTES, LARGEST_GUESS);
        return Frame.finish(out, plan.schema());
    }

    private Plan plan(String topic, @Nullable Schema schema) {
        ByInstance instance = new ByInstance(topic, schema);
        Expiring<Plan> plan = byInstance.get(instance);
        if (plan != null && plan.isFresh()) {
            metrics.cacheHits.increment();
            return plan.value();
        }
        // A builder equals only itself.
        ByContent content = new ByContent(topic, schema instanceof SchemaBuilder builder ? builder.build() : schema);
        plan = cached(content);
        if (plan != null && plan.isFresh()) {
            metrics.cacheHits.increment();
            // A connector that builds its schema anew for each record would only fill the other cache.
            return (sampled() ? byInstance.put(instance, plan) : plan).value();
        }
        metrics.cacheMisses.increment();
        plan = settings.format == PayloadFormat.JSON ? planJson(topic) : plan(topic, payload(schema));
        return byInstance.put(instance, byContent.put(content, plan)).value();
    }

    private static boolean sampled() {
        return ThreadLocalRandom.current().nextInt(64) == 0;
    }

    private @Nullable Expiring<Plan> cached(ByContent content) {
        try {
            return byContent.get(content);
        } catch (StackOverflowError hashingATooDeepSchema) {
            throw new BadValueException("the schema is nested too deeply");
        }
    }

    private Payload payload(@Nullable Schema schema) {
        if (settings.format == PayloadFormat.STRUCT) {
            ConnectToAvro writer = new ConnectToAvro(schema, settings.mapping);
            return new Payload(writer.avroSchema(), writer::write);
        }
        String text = schema == null ? null : RawAvro.avroSchemaText(schema);
        if (text == null) {
            throw new BadValueException("payload.format=avro writes only what was read with payload.format=avro;"
                    + " for other data, set payload.format=struct");
        }
        org.apache.avro.Schema avro = SchemaParser.parseRegistered(text, List.of());
        Transcoder check = Transcoder.forReading(avro, avro);
        return new Payload(avro, (value, out) -> {
            BinaryReader body = Frame.body(bytes(value), 0, avro);
            int start = out.size();
            int length = body.remaining();
            check.copy(body, out);
            out.truncate(start);
            out.writeRaw(body.array(), 0, length);
        });
    }

    private static byte[] bytes(Object value) {
        if (value instanceof ByteBuffer buffer) {
            byte[] copy = new byte[buffer.remaining()];
            buffer.duplicate().get(copy);
            return copy;
        }
        if (value instanceof byte[] array) {
            return array;
        }
        throw new BadValueException(
                "an Avro body must be bytes, not a " + value.getClass().getTypeName());
    }

    private Expiring<Plan> plan(String topic, Payload payload) {
        String subject = settings.strategy.requiredSubject(topic, settings.key, payload.schema());
        if (settings.autoRegister || (settings.schemaId < 0 && !settings.useLatest)) {
            int id = ids.get(
                    List.of(subject, payload.schema().toString()), key -> schemas.idOf(subject, payload.schema()));
            return Expiring.never(new Plan(id, payload.schema(), payload.encoder()));
        }
        Expiring<Found> chosen = chosen(subject);
        org.apache.avro.Schema target = chosen.value().schema();
        int id = chosen.value().id();
        boolean byId = settings.schemaId >= 0;
        if (byId ? settings.idStrict : settings.latestStrict) {
            Compatibility.BACKWARD.problem(payload.schema(), target).ifPresent(problem -> {
                throw new BadValueException("the schema with ID " + id + " is not compatible with the record's own: "
                        + problem + ". To check each value instead, set " + (byId ? "id" : "latest")
                        + ".compatibility.strict=false");
            });
        }
        Transcoder transcoder = Transcoder.forWriting(payload.schema(), target);
        return chosen.carry(new Plan(id, target, (value, out) -> {
            BinaryWriter own = new BinaryWriter(sizeGuess);
            payload.encoder().write(value, own);
            transcoder.copy(new BinaryReader().reset(own.array(), 0, own.size()), out);
        }));
    }

    private Expiring<Found> chosen(@Nullable String subject) {
        if (settings.schemaId >= 0) {
            return chosenById.get(
                    String.valueOf(subject), key -> Expiring.never(schemas.byIdToWrite(settings.schemaId, subject)));
        }
        if (subject == null || !settings.useLatest) {
            throw new ConverterFailure(
                    "JSON has no schema of its own: set use.schema.id, or use.latest.version=true with TopicNameStrategy",
                    null);
        }
        return schemas.latestToWrite(subject);
    }

    private Expiring<Plan> planJson(String topic) {
        Expiring<Found> chosen = chosen(settings.strategy.subject(topic, settings.key, null));
        JsonToAvro json = new JsonToAvro(chosen.value().schema());
        return chosen.carry(new Plan(
                chosen.value().id(), chosen.value().schema(), (value, out) -> json.write(jsonValue(value), out)));
    }

    private static @Nullable Object jsonValue(Object value) {
        if (value instanceof String text) {
            return JsonReader.parse(text);
        }
        if (value instanceof byte[] || value instanceof ByteBuffer) {
            byte[] utf8 = bytes(value);
            BinaryWriter string = new BinaryWriter(utf8.length + 10);
            string.writeBytes(utf8);
            return JsonReader.parse(
                    new BinaryReader().reset(string.array(), 0, string.size()).readString());
        }
        if (value instanceof Map || value instanceof List || value instanceof Number || value instanceof Boolean) {
            return value;
        }
        throw new BadValueException("payload.format=json takes JSON text or a schemaless map, not a "
                + value.getClass().getSimpleName() + "; for Connect data, set payload.format=struct");
    }
}
