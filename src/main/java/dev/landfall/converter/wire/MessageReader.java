package dev.landfall.converter.wire;

import dev.landfall.avro.Frame;
import dev.landfall.avro.Transcoder;
import dev.landfall.avro.connect.RawAvro;
import dev.landfall.avro.connect.read.AvroToConnect;
import dev.landfall.avro.json.AvroToJson;
import dev.landfall.base.BadValueException;
import dev.landfall.base.BinaryWriter;
import dev.landfall.converter.wire.SchemaResolver.Found;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** Turns messages into payloads. All that depends only on the topic and the schema ID is done once. Thread-safe. */
public final class MessageReader {
    private static final int RECENT_ROUTES = 2048;

    @FunctionalInterface
    private interface Decoder {
        SchemaAndValue decode(byte[] message, int bodyStart);
    }

    /** The topic counts because it decides the subject, and so the context and the version. */
    private record Source(String topic, Frame frame) {}

    private record Route(Source source, Expiring<Decoder> decoder) {}

    private record Target(String schema, @Nullable Integer version) {}

    private final ConverterSettings settings;
    private final SchemaResolver schemas;
    private final ConverterMetrics metrics;
    private final String idHeader;
    private final Cache<Source, Route> routes = new Cache<>();
    private final Cache<Target, Decoder> decoders = new Cache<>();

    /** By the frame's hash. Routes are immutable, so a race only costs a look in the cache. */
    private final @Nullable Route[] recent = new Route[RECENT_ROUTES];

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
        Decoder decoder = route(topic, frame, headers, message).decoder().value();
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

    private Route route(String topic, Frame frame, @Nullable Headers headers, byte[] message) {
        int place = frame.hashCode() & (RECENT_ROUTES - 1);
        Route route = recent[place];
        if (route == null
                || !route.source().frame().equals(frame)
                || !route.source().topic().equals(topic)) {
            route = routes.get(new Source(topic, frame));
        }
        if (route != null && route.decoder().isFresh()) {
            metrics.cacheHits.increment();
        } else {
            metrics.cacheMisses.increment();
            Source source = new Source(topic, frame);
            route = routes.put(source, new Route(source, plan(source, new FramingDiagnosis(settings.key, headers, message))));
        }
        recent[place] = route;
        return route;
    }

    private Expiring<Decoder> plan(Source source, FramingDiagnosis framings) {
        Found written = schemas.byFrame(
                source.frame(),
                source.topic(),
                () -> framings.withUnknownPrefix(source.frame())
                        .map(guess -> "and the message is probably " + guess + ". The look-up gave")
                        .orElse("so it is probably another registry's ID, or no ID at all"));
        if (!settings.useLatest) {
            return Expiring.never(decoder(written.schema(), written.version()));
        }
        Schema from = written.schema();
        Expiring<Found> latest =
                schemas.latestToRead(settings.strategy.requiredSubject(source.topic(), settings.key, from));
        Schema to = latest.value().schema();
        // As in Confluent's converter, the fields are the latest version's and the number is the message's own.
        Decoder decoder = decoder(to, written.version());
        if (from.equals(to)) {
            return latest.carry(decoder);
        }
        Transcoder transcoder = Transcoder.forReading(from, to);
        return latest.carry((message, bodyStart) -> {
            BinaryWriter out = Frame.start(0, message.length);
            int prefixLength = out.size();
            transcoder.copy(Frame.body(message, bodyStart, from), out);
            return decoder.decode(Frame.finish(out, to), prefixLength);
        });
    }

    /** Topics that share a schema share its Connect schema instance, which later steps compare by identity first. */
    private Decoder decoder(Schema schema, @Nullable Integer subjectVersion) {
        Integer version = settings.format == PayloadFormat.STRUCT ? subjectVersion : null;
        return decoders.get(new Target(schema.toString(), version), target -> compileOrRefuse(schema, version));
    }

    /** A schema past the limits is found out once, not for each of its messages. */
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
                AvroToConnect reader = new AvroToConnect(schema, version, settings.mapping);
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
