package dev.landfall.converter.wire;

import dev.landfall.avro.Frame;
import dev.landfall.base.BadValueException;
import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.SchemaRegistry;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The converter's way to its registry. It waits through an outage, and briefly remembers a refusal, so that a flood of
 * bad messages is no flood of requests. A refusal is a {@link BadValueException}, all else a {@link ConverterFailure}.
 */
public final class SchemaResolver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaResolver.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 2000;
    private static final long FIRST_REFUSAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final long LONGEST_REFUSAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** @param version in the subject, if known */
    record Found(int id, Schema schema, @Nullable Integer version) {}

    private enum Side {
        READ,
        WRITE
    }

    private record Refusal(boolean missing, String reason, long since, long nanos) {
        BadValueException explain(Supplier<String> ifMissing) {
            return new BadValueException((missing ? ifMissing.get() : "") + reason);
        }
    }

    private final SchemaRegistry registry;
    private final ConverterSettings settings;
    private final ConverterMetrics metrics;
    private final Cache<List<Object>, Refusal> refusals = new Cache<>();
    private final Cache<List<Object>, Found> framed = new Cache<>();
    private final Cache<List<Object>, Expiring<Found>> latest = new Cache<>();
    private final CountDownLatch closed = new CountDownLatch(1);

    public SchemaResolver(SchemaRegistry registry, ConverterSettings settings, ConverterMetrics metrics) {
        this.registry = registry;
        this.settings = settings;
        this.metrics = metrics;
    }

    /** @param guess the likely cause, for the error if the registry lacks the schema */
    Found byFrame(Frame frame, String topic, Supplier<String> guess) {
        return framed.get(List.of(frame, topic), key -> fetch(frame, topic, guess));
    }

    private Found fetch(Frame frame, String topic, Supplier<String> guess) {
        String hint = settings.strategy.subject(topic, settings.key, null);
        Supplier<String> missing = () -> frame.describe() + " is unknown, " + guess.get() + ": ";
        return ask(List.of(frame, topic), missing, () -> {
            UUID guid = frame.guid();
            if (guid == null && frame.id() < 0) {
                throw RegistryException.notFound("no ID is negative");
            }
            RegisteredSchema found = guid == null ? registry.byId(frame.id(), hint) : registry.byGuid(guid);
            Schema schema = found.parse(registry);
            String subject = settings.strategy.subject(topic, settings.key, schema);
            return new Found(found.id(), schema, subject == null ? null : version(found, subject));
        });
    }

    /** A GUID comes with no ID, but often names the subject's latest version. */
    private @Nullable Integer version(RegisteredSchema schema, String subject) {
        if (schema.id() != 0) {
            return registry.versionOf(schema.id(), subject);
        }
        try {
            SchemaRegistry.SubjectVersion candidate = registry.version(subject, SchemaRegistry.LATEST);
            while (!candidate.schema().text().equals(schema.text()) && candidate.version() > 1) {
                candidate = registry.version(subject, candidate.version() - 1);
            }
            return candidate.schema().text().equals(schema.text()) ? candidate.version() : null;
        } catch (RegistryException bestEffort) {
            return null;
        }
    }

    Found byIdToWrite(int id, @Nullable String subject) {
        return ask(
                List.of(id, Optional.ofNullable(subject)),
                () -> "the schema with ID " + id + " is unknown: ",
                () -> new Found(id, registry.byIdToWrite(id, subject).parse(registry), null));
    }

    Expiring<Found> latestToRead(String subject) {
        return latest(List.of(subject, Side.READ), () -> registry.version(subject, SchemaRegistry.LATEST));
    }

    Expiring<Found> latestToWrite(String subject) {
        return latest(List.of(subject, Side.WRITE), () -> registry.latestToWrite(subject));
    }

    private Expiring<Found> latest(List<Object> question, Supplier<SchemaRegistry.SubjectVersion> call) {
        Expiring<Found> known = latest.get(question);
        if (known != null && known.isFresh()) {
            return known;
        }
        Found found = ask(question, () -> "use.latest.version finds no schema: ", () -> {
            SchemaRegistry.SubjectVersion version = call.get();
            return new Found(version.schema().id(), version.schema().parse(registry), version.version());
        });
        return latest.put(question, Expiring.after(settings.latestTtlSeconds, found));
    }

    /** Registers the schema or looks it up, as the settings say. */
    int idOf(String subject, Schema schema) {
        String text = schema.toString();
        return ask(
                List.of(subject, text),
                () -> "auto.register.schemas is false, and the subject " + subject + " lacks the record's schema: ",
                () -> settings.autoRegister ? registry.register(subject, text) : registry.lookUp(subject, text));
    }

    private <T> T ask(List<Object> question, Supplier<String> ifMissing, Supplier<T> call) {
        Refusal earlier = refusals.get(question);
        if (earlier != null && System.nanoTime() - earlier.since() < earlier.nanos()) {
            throw earlier.explain(ifMissing);
        }
        try {
            return waitFor(call);
        } catch (RegistryException | BadValueException e) {
            boolean missing =
                    e instanceof RegistryException refusal && refusal.kind() == RegistryException.Kind.NOT_FOUND;
            long nanos = earlier == null ? FIRST_REFUSAL_NANOS : Math.min(2 * earlier.nanos(), LONGEST_REFUSAL_NANOS);
            throw refusals.put(question, new Refusal(missing, String.valueOf(e.getMessage()), System.nanoTime(), nanos))
                    .explain(ifMissing);
        }
    }

    private <T> T waitFor(Supplier<T> call) {
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                T answer = call.get();
                if (pause > FIRST_PAUSE_MILLIS) {
                    LOG.info("The schema registry answers again");
                }
                return answer;
            } catch (RegistryException e) {
                metrics.registryErrors.increment();
                switch (e.kind()) {
                    case NOT_FOUND, REFUSED -> throw e;
                    case MISCONFIGURED ->
                        throw new ConverterFailure("Cannot use the schema registry: " + e.getMessage(), e);
                    case UNAVAILABLE -> pause(e, pause, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
                }
            } catch (BadValueException e) {
                throw e;
            } catch (RuntimeException e) {
                metrics.registryErrors.increment();
                throw new ConverterFailure("The " + registry.type() + " schema registry failed: " + e, e);
            }
        }
    }

    private void pause(RegistryException outage, long pause, long waited) {
        if (waited >= settings.outageMillis) {
            throw new ConverterFailure(
                    "No schema after " + ConverterSettings.OUTAGE_TIMEOUT + "=" + settings.outageMillis + ": "
                            + outage.getMessage() + ". No record was skipped; restart once it is back",
                    outage);
        }
        if (pause == FIRST_PAUSE_MILLIS) {
            LOG.warn("Waiting up to {} ms for a schema: {}", settings.outageMillis, outage.getMessage());
        }
        try {
            if (!closed.await(Math.min(pause, settings.outageMillis - waited), TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new ConverterFailure("Stopped while waiting for a schema: " + outage.getMessage(), outage);
    }

    @Override
    public void close() {
        closed.countDown();
        registry.close();
    }
}
