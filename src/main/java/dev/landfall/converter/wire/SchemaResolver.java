package dev.landfall.converter.wire;

import static dev.landfall.registry.SchemaRegistry.LATEST;

import com.github.benmanes.caffeine.cache.Cache;
import dev.landfall.avro.Frame;
import dev.landfall.base.Backoff;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Caches;
import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.SchemaRegistry;
import dev.landfall.registry.SchemaRegistry.SubjectVersion;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets schemas from the registry, and caches them. It waits through an outage, and briefly remembers a refusal, so that
 * a flood of bad messages does not become a flood of requests. A refusal is a {@link BadValueException}; any other
 * failure is a {@link ConverterFailure}.
 */
public final class SchemaResolver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SchemaResolver.class);
    private static final Backoff OUTAGE_PAUSE = new Backoff(100, 2000);

    /** How long a refusal is repeated without asking the registry again. */
    private static final Backoff REFUSAL_MEMORY = new Backoff(250, 1000);

    /** The entries in each of the converter's caches. */
    static final int CACHE_SIZE = 5000;

    private enum Purpose {
        READ,
        WRITE
    }

    /** @param repeats how often the registry had refused the same question before */
    private record Refusal(boolean missing, String reason, long sinceNanos, int repeats) {
        boolean isRecent() {
            return System.nanoTime() - sinceNanos < TimeUnit.MILLISECONDS.toNanos(REFUSAL_MEMORY.millis(repeats));
        }

        BadValueException explain(Supplier<String> ifMissing) {
            return new BadValueException((missing ? ifMissing.get() : "") + reason);
        }
    }

    private final SchemaRegistry registry;
    private final ConverterSettings settings;
    private final ConverterMetrics metrics;

    // Each cache's key is a question: the list of what the registry was asked with, such as a subject and a schema.
    private final Cache<List<Object>, Refusal> refusals = Caches.bounded(CACHE_SIZE);
    private final Cache<List<Object>, ResolvedSchema> answers = Caches.bounded(CACHE_SIZE);

    private final CountDownLatch closed = new CountDownLatch(1);

    public SchemaResolver(SchemaRegistry registry, ConverterSettings settings, ConverterMetrics metrics) {
        this.registry = registry;
        this.settings = settings;
        this.metrics = metrics;
    }

    /** @param guess the likely cause, for the error if the registry lacks the schema */
    ResolvedSchema byFrame(Frame frame, String topic, Supplier<String> guess) {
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
            return new ResolvedSchema(found.id(), schema, subject == null ? null : version(found, subject));
        });
    }

    /**
     * The schema's version in the subject, if it can be found. A schema that was fetched by GUID may have no ID to ask
     * with, so the subject's versions are compared with it, from the latest down.
     */
    private @Nullable Integer version(RegisteredSchema schema, String subject) {
        if (schema.id() != 0) {
            return registry.versionOf(schema.id(), subject);
        }
        try {
            SubjectVersion candidate = registry.version(subject, LATEST);
            while (!candidate.schema().text().equals(schema.text()) && candidate.version() > 1) {
                candidate = registry.version(subject, candidate.version() - 1);
            }
            return candidate.schema().text().equals(schema.text()) ? candidate.version() : null;
        } catch (RegistryException bestEffort) {
            return null;
        }
    }

    ResolvedSchema byIdToWrite(int id, @Nullable String subject) {
        return ask(
                List.of(id, Optional.ofNullable(subject)),
                () -> "the schema with ID " + id + " is unknown: ",
                () -> new ResolvedSchema(id, registry.byIdToWrite(id, subject).parse(registry), null));
    }

    ResolvedSchema latestToRead(String subject) {
        return latest(List.of(subject, Purpose.READ), () -> registry.version(subject, LATEST));
    }

    ResolvedSchema latestToWrite(String subject) {
        return latest(List.of(subject, Purpose.WRITE), () -> registry.latestToWrite(subject));
    }

    private ResolvedSchema latest(List<Object> question, Supplier<SubjectVersion> call) {
        return ask(question, () -> "use.latest.version finds no schema: ", () -> {
            SubjectVersion found = call.get();
            Schema schema = found.schema().parse(registry);
            int ttl = settings.latestTtlSeconds;
            OptionalLong deadline =
                    ttl < 0 ? OptionalLong.empty() : OptionalLong.of(System.nanoTime() + TimeUnit.SECONDS.toNanos(ttl));
            return new ResolvedSchema(found.schema().id(), schema, found.version(), deadline);
        });
    }

    /** Registers the schema or looks it up, as the settings say. */
    ResolvedSchema inSubject(String subject, Schema schema) {
        String text = schema.toString();
        String missing = "auto.register.schemas is false, and the subject " + subject + " lacks the record's schema: ";
        return ask(List.of(subject, text), () -> missing, () -> {
            int id = settings.autoRegister ? registry.register(subject, text) : registry.lookUp(subject, text);
            return new ResolvedSchema(id, schema, null);
        });
    }

    /**
     * Does not use {@code Cache.get(key, loader)}, which would hold a lock while it waits through an outage.
     *
     * @param ifMissing the start of the error, if the registry lacks the schema
     */
    private ResolvedSchema ask(List<Object> question, Supplier<String> ifMissing, Supplier<ResolvedSchema> call) {
        ResolvedSchema known = answers.getIfPresent(question);
        if (known != null && known.isCurrent()) {
            return known;
        }
        Refusal earlier = refusals.getIfPresent(question);
        if (earlier != null && earlier.isRecent()) {
            throw earlier.explain(ifMissing);
        }
        try {
            ResolvedSchema answer = waitFor(call);
            answers.put(question, answer);
            return answer;
        } catch (RegistryException | BadValueException e) {
            boolean missing = e instanceof RegistryException no && no.kind() == RegistryException.Kind.NOT_FOUND;
            int repeats = earlier == null ? 0 : earlier.repeats() + 1;
            Refusal refusal = new Refusal(missing, String.valueOf(e.getMessage()), System.nanoTime(), repeats);
            refusals.put(question, refusal);
            throw refusal.explain(ifMissing);
        }
    }

    private <T> T waitFor(Supplier<T> call) {
        long start = System.nanoTime();
        for (int pauses = 0; ; pauses++) {
            try {
                T answer = call.get();
                if (pauses > 0) {
                    LOG.info("The schema registry answers again");
                }
                return answer;
            } catch (RegistryException e) {
                metrics.registryErrors.increment();
                switch (e.kind()) {
                    case NOT_FOUND, REFUSED -> throw e;
                    case MISCONFIGURED ->
                        throw new ConverterFailure("Cannot use the schema registry: " + e.getMessage(), e);
                    case UNAVAILABLE -> pause(e, pauses, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
                }
            } catch (BadValueException e) {
                throw e;
            } catch (RuntimeException e) {
                metrics.registryErrors.increment();
                throw new ConverterFailure("The " + registry.type() + " schema registry failed: " + e, e);
            }
        }
    }

    private void pause(RegistryException outage, int earlierPauses, long waited) {
        if (waited >= settings.outageMillis) {
            throw new ConverterFailure(
                    "No schema after " + ConverterSettings.OUTAGE_TIMEOUT + "=" + settings.outageMillis + ": "
                            + outage.getMessage() + ". No record was skipped; restart once it is back",
                    outage);
        }
        if (earlierPauses == 0) {
            LOG.warn("Waiting up to {} ms for a schema: {}", settings.outageMillis, outage.getMessage());
        }
        long millis = Math.min(OUTAGE_PAUSE.millis(earlierPauses), settings.outageMillis - waited);
        try {
            if (!closed.await(millis, TimeUnit.MILLISECONDS)) {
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
