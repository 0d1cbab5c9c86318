package dev.landfall.converter.wire;

import com.github.benmanes.caffeine.cache.Cache;
import dev.landfall.avro.Frame;
import dev.landfall.avro.Transcoder;
import dev.landfall.avro.connect.RawAvro;
import dev.landfall.avro.connect.read.AvroToConnect;
import dev.landfall.avro.json.AvroToJson;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Caches;
import dev.landfall.base.bytes.BinaryWriter;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** Turns messages into payloads. All that depends only on the topic and the schema ID is done once. Thread-safe. */
public final class MessageReader {
    private static final int RECENT_PLANS = 2048;

    @FunctionalInterface
    private interface Decoder {
        SchemaAndValue decode(byte[] message, int bodyStart);
    }

    /** The topic is part of the key because it decides the subject, and so the registry's context and the version. */
    private record PlanKey(String topic, Frame frame) {}

    /** @param basis the schema whose expiry ends the plan */
    private record ReadPlan(PlanKey key, ResolvedSchema basis, Decoder decoder) {}

    private record DecoderKey(String schema, @Nullable Integer version) {}

    private final ConverterSettings settings;
    private final SchemaResolver schemas;
    private final ConverterMetrics metrics;
    private final String idHeader;
    private final Cache<PlanKey, ReadPlan> plans = Caches.bounded(SchemaResolver.CACHE_SIZE);
    private final Cache<DecoderKey, Decoder> decoders = Caches.bounded(SchemaResolver.CACHE_SIZE);

    /**
     * The last plan for each hash of a frame, in front of the cache. With it, JMH reads a record of ten fields in 170
     * ns, against 195. Plans are immutable, so a race between threads only costs a look in the cache.
     */
    private final @Nullable ReadPlan[] recent = new ReadPlan[RECENT_PLANS];

    public MessageReader(ConverterSettings settings, SchemaResolver schemas, ConverterMetrics metrics) {
        this.settings = settings;
        this.schemas = schemas;
        this.metrics = metrics;
        idHeader = FramingDiagnosis.idHeader(settings.key);
    }

    public SchemaAndValue read(String topic, @Nullable Headers headers, byte[] message) {
        Header header = headers == null ? null : headers.lastHeader(idHeader);
        byte[] prefix = header == null ? null : header.value();
        Frame frame = Frame.of(prefix == null ? message : prefix);
        if (frame == null) {
            throw new BadValueException(
                    prefix == null
                            ? "it does not start with a schema ID: "
                                    + new FramingDiagnosis(settings.key, headers, message).withoutPrefix()
                            : "its header " + idHeader
                                    + " holds neither a schema ID nor a GUID; a connector that copied"
                                    + " it needs header.converter=org.apache.kafka.connect.converters.ByteArrayConverter");
        }
        Decoder decoder = plan(topic, frame, headers, message).decoder();
        int bodyStart = prefix == null ? frame.length() : 0;
        try {
            return decoder.decode(message, bodyStart);
        } catch (BadValueException e) {
            String cause = new FramingDiagnosis(settings.key, headers, message)
                    .withUnreadableBody(frame, shorter -> decodes(decoder, shorter, bodyStart))
                    .map(guess -> "it is probably " + guess)
                    .orElse("if the message is sound, that is probably another registry's ID");
            throw new BadValueException(e.getMessage() + " (read with " + frame.describe() + "; " + cause + ")");
        }
    }

    private static boolean decodes(Decoder decoder, byte[] message, int bodyStart) {
        try {
            decoder.decode(message, bodyStart);
            return true;
        } catch (BadValueException e) {
            return false;
        }
    }

    private ReadPlan plan(String topic, Frame frame, @Nullable Headers headers, byte[] message) {
        int place = frame.hashCode() & (RECENT_PLANS - 1);
        ReadPlan plan = recent[place];
        if (plan == null
                || !plan.key().frame().equals(frame)
                || !plan.key().topic().equals(topic)) {
            plan = plans.getIfPresent(new PlanKey(topic, frame));
        }
        if (plan != null && plan.basis().isCurrent()) {
            metrics.cacheHits.increment();
        } else {
            metrics.cacheMisses.increment();
            PlanKey key = new PlanKey(topic, frame);
            plan = compilePlan(key, new FramingDiagnosis(settings.key, headers, message));
            plans.put(key, plan);
        }
        recent[place] = plan;
        return plan;
    }

    private ReadPlan compilePlan(PlanKey key, FramingDiagnosis diagnosis) {
        ResolvedSchema written = schemas.byFrame(
                key.frame(),
                key.topic(),
                () -> diagnosis
                        .withUnknownPrefix(key.frame())
                        .map(guess -> "and the message is probably " + guess + ". The look-up gave")
                        .orElse("so it is probably another registry's ID, or no ID at all"));
        if (!settings.useLatest) {
            return new ReadPlan(key, written, decoder(written.schema(), written.version()));
        }
        Schema from = written.schema();
        ResolvedSchema latest =
                schemas.latestToRead(settings.strategy.requiredSubject(key.topic(), settings.key, from));
        Schema to = latest.schema();
        // As in Confluent's converter, the fields are the latest version's and the number is the message's own.
        Decoder decoder = decoder(to, written.version());
        if (from.equals(to)) {
            return new ReadPlan(key, latest, decoder);
        }
        Transcoder transcoder = Transcoder.forReading(from, to);
        return new ReadPlan(key, latest, (message, bodyStart) -> {
            BinaryWriter out = Frame.start(0, message.length);
            int prefixLength = out.size();
            transcoder.copy(Frame.body(message, bodyStart, from), out);
            return decoder.decode(Frame.finish(out, to), prefixLength);
        });
    }

    /** Topics that share a schema share its Connect schema instance, which later steps compare by identity first. */
    private Decoder decoder(Schema schema, @Nullable Integer subjectVersion) {
        Integer version = settings.format == PayloadFormat.STRUCT ? subjectVersion : null;
        return decoders.get(new DecoderKey(schema.toString(), version), unused -> compileOrRefuse(schema, version));
    }

    /**
     * If the schema passes a limit, gives a decoder that always refuses, so that it is not compiled for every message.
     */
    private Decoder compileOrRefuse(Schema schema, @Nullable Integer version) {
        try {
            return compile(schema, version);
        } catch (BadValueException e) {
            String reason = e.getMessage();
            return (message, bodyStart) -> {
                throw new BadValueException(reason);
            };
        }
    }

    private Decoder compile(Schema schema, @Nullable Integer version) {
        return switch (settings.format) {
            case STRUCT -> {
                AvroToConnect reader = new AvroToConnect(schema, version, settings.options);
                yield (message, bodyStart) -> reader.read(Frame.body(message, bodyStart, schema));
            }
            case JSON -> {
                AvroToJson json = new AvroToJson(schema);
                yield (message, bodyStart) -> new SchemaAndValue(
                        org.apache.kafka.connect.data.Schema.OPTIONAL_STRING_SCHEMA,
                        json.convert(Frame.body(message, bodyStart, schema)));
            }
            case AVRO -> {
                var raw = RawAvro.connectSchema(schema);
                yield (message, bodyStart) ->
                        new SchemaAndValue(raw, Arrays.copyOfRange(message, bodyStart, message.length));
            }
        };
    }
}
