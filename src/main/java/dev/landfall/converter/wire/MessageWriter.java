package dev.landfall.converter.wire;

import com.github.benmanes.caffeine.cache.Cache;
import dev.landfall.avro.Frame;
import dev.landfall.avro.SchemaParser;
import dev.landfall.avro.Transcoder;
import dev.landfall.avro.connect.RawAvro;
import dev.landfall.avro.connect.write.ConnectToAvro;
import dev.landfall.avro.json.JsonToAvro;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Caches;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.Bytes;
import dev.landfall.base.bytes.Utf8;
import dev.landfall.json.JsonReader;
import dev.landfall.registry.catalog.Compatibility;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Turns payloads into messages. All that depends only on the topic and the schema is done once. Thread-safe. */
public final class MessageWriter {
    private static final int RECENT_PLANS = 2048;
    private static final int SPARE_BYTES = 64;
    private static final int LARGEST_GUESS = 16 << 10;

    @FunctionalInterface
    private interface Encoder {
        void write(Object value, BinaryWriter out);
    }

    /** A payload's own Avro schema, and how to write it so. */
    private record Payload(org.apache.avro.Schema schema, Encoder encoder) {}

    /** Writes messages of {@code target}, until that expires. */
    private record WritePlan(ResolvedSchema target, Encoder encoder) {}

    private record TopicSchema(String topic, @Nullable Schema schema) {}

    private record RecentPlan(String topic, @Nullable Schema schema, WritePlan plan) {}

    private final ConverterSettings settings;
    private final SchemaResolver schemas;
    private final ConverterMetrics metrics;
    private final Cache<TopicSchema, WritePlan> plans = Caches.bounded(SchemaResolver.CACHE_SIZE);

    /**
     * The last plan for each hash of a topic and a schema instance, in front of the cache, which must compare whole
     * schemas. With it, JMH writes a record of ten fields in 98 ns, against 110, even where the cache has that very
     * instance. A race between threads only costs a look in the cache.
     */
    private final @Nullable RecentPlan[] recent = new RecentPlan[RECENT_PLANS];

    private int sizeGuess = SPARE_BYTES;

    public MessageWriter(ConverterSettings settings, SchemaResolver schemas, ConverterMetrics metrics) {
        this.settings = settings;
        this.schemas = schemas;
        this.metrics = metrics;
    }

    public byte[] write(String topic, @Nullable Schema schema, Object value) {
        WritePlan plan = plan(topic, settings.format == PayloadFormat.JSON ? null : schema);
        BinaryWriter out = Frame.start(plan.target().id(), sizeGuess);
        plan.encoder().write(value, out);
        sizeGuess = Math.min(out.size() + SPARE_BYTES, LARGEST_GUESS);
        return Frame.finish(out, plan.target().schema());
    }

    private WritePlan plan(String topic, @Nullable Schema schema) {
        int place = (31 * topic.hashCode() + System.identityHashCode(schema)) & (RECENT_PLANS - 1);
        RecentPlan last = recent[place];
        if (last != null
                && last.schema() == schema
                && last.topic().equals(topic)
                && last.plan().target().isCurrent()) {
            metrics.cacheHits.increment();
            return last.plan();
        }
        // A builder equals only itself, so the key holds what it builds.
        TopicSchema key = new TopicSchema(topic, schema instanceof SchemaBuilder builder ? builder.build() : schema);
        WritePlan plan = cached(key);
        if (plan != null && plan.target().isCurrent()) {
            metrics.cacheHits.increment();
        } else {
            metrics.cacheMisses.increment();
            plan = settings.format == PayloadFormat.JSON ? planJson(topic) : plan(topic, payload(schema));
            plans.put(key, plan);
        }
        recent[place] = new RecentPlan(topic, schema, plan);
        return plan;
    }

    private @Nullable WritePlan cached(TopicSchema key) {
        try {
            return plans.getIfPresent(key);
        } catch (StackOverflowError hashingATooDeepSchema) {
            throw new BadValueException("the schema is nested too deeply");
        }
    }

    private Payload payload(@Nullable Schema schema) {
        if (settings.format == PayloadFormat.STRUCT) {
            ConnectToAvro writer = new ConnectToAvro(schema, settings.options);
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
            byte[] bytes = Bytes.of(value);
            if (bytes == null) {
                throw new BadValueException(
                        "an Avro body must be bytes, not a " + value.getClass().getTypeName());
            }
            BinaryReader body = Frame.body(bytes, 0, avro);
            int start = out.size();
            int length = body.remaining();
            check.copy(body, out);
            out.truncate(start);
            out.writeRaw(body.array(), 0, length);
        });
    }

    private WritePlan plan(String topic, Payload payload) {
        String subject = settings.strategy.requiredSubject(topic, settings.key, payload.schema());
        if (settings.autoRegister || (settings.schemaId < 0 && !settings.useLatest)) {
            return new WritePlan(schemas.inSubject(subject, payload.schema()), payload.encoder());
        }
        ResolvedSchema chosen = chosen(subject);
        org.apache.avro.Schema target = chosen.schema();
        boolean byId = settings.schemaId >= 0;
        if (byId ? settings.idStrict : settings.latestStrict) {
            Compatibility.BACKWARD.problem(payload.schema(), target).ifPresent(problem -> {
                throw new BadValueException(
                        "the schema with ID " + chosen.id() + " is not compatible with the record's own: "
                                + problem + ". To check each value instead, set " + (byId ? "id" : "latest")
                                + ".compatibility.strict=false");
            });
        }
        Transcoder transcoder = Transcoder.forWriting(payload.schema(), target);
        return new WritePlan(chosen, (value, out) -> {
            BinaryWriter own = new BinaryWriter(sizeGuess);
            payload.encoder().write(value, own);
            transcoder.copy(own.reader(), out);
        });
    }

    private ResolvedSchema chosen(@Nullable String subject) {
        if (settings.schemaId >= 0) {
            return schemas.byIdToWrite(settings.schemaId, subject);
        }
        if (subject == null || !settings.useLatest) {
            throw new ConverterFailure(
                    "JSON has no schema of its own: set use.schema.id, or use.latest.version=true with TopicNameStrategy",
                    null);
        }
        return schemas.latestToWrite(subject);
    }

    private WritePlan planJson(String topic) {
        ResolvedSchema chosen = chosen(settings.strategy.subject(topic, settings.key, null));
        JsonToAvro json = new JsonToAvro(chosen.schema());
        return new WritePlan(chosen, (value, out) -> json.write(jsonValue(value), out));
    }

    private static @Nullable Object jsonValue(Object value) {
        if (value instanceof String text) {
            return JsonReader.parse(text);
        }
        byte[] utf8 = Bytes.of(value);
        if (utf8 != null) {
            Utf8.require(utf8, 0, utf8.length);
            return JsonReader.parse(new String(utf8, StandardCharsets.UTF_8));
        }
        if (value instanceof Map || value instanceof List || value instanceof Number || value instanceof Boolean) {
            return value;
        }
        throw new BadValueException("payload.format=json takes JSON text or a schemaless map, not a "
                + value.getClass().getSimpleName() + "; for Connect data, set payload.format=struct");
    }
}
