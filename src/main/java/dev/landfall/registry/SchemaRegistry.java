package dev.landfall.registry;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A source of schemas. To add a kind, implement this with a cheap public constructor, name the class in
 * {@code META-INF/services/dev.landfall.registry.SchemaRegistry}, and set {@code schema.registry.type}.
 *
 * <p>An implementation is thread-safe and reports every failure as a {@link RegistryException}. It need not cache or
 * retry: the converter does both. Only {@link #byId} is needed to read messages.
 */
public interface SchemaRegistry extends AutoCloseable {
    int LATEST = -1;

    /** The value of {@code schema.registry.type} that picks this kind. */
    String type();

    /** Called once, with all of the converter's settings, before any method but {@link #type}. It should do no I/O. */
    void configure(Map<String, ?> settings);

    /** @param subject where the message was found, if known; a registry with contexts needs it to tell IDs apart */
    RegisteredSchema byId(int id, @Nullable String subject);

    default RegisteredSchema byGuid(UUID guid) {
        throw RegistryException.notFound("the " + type() + " registry has no schema GUIDs");
    }

    /** @param version a number from 1, or {@link #LATEST} */
    default SubjectVersion version(String subject, int version) {
        throw RegistryException.notFound("the " + type() + " registry has no subjects");
    }

    /** As {@link #byId}, for a writer. Override it if some schemas may be used for only reading or only writing. */
    default RegisteredSchema byIdToWrite(int id, @Nullable String subject) {
        return byId(id, subject);
    }

    /** As {@link #version} with {@link #LATEST}, for a writer. */
    default SubjectVersion latestToWrite(String subject) {
        return version(subject, LATEST);
    }

    /** The version under which the subject holds the schema, or null if it does not or if that cannot be learnt now. */
    default @Nullable Integer versionOf(int id, String subject) {
        return null;
    }

    /** Gives the ID of the schema, after adding it to the subject if it is not there. */
    default int register(String subject, String schema) {
        throw RegistryException.misconfigured(
                "the " + type() + " registry is read-only; set auto.register.schemas=false and use.schema.id");
    }

    /** Gives the ID of a schema that the subject already holds. */
    default int lookUp(String subject, String schema) {
        throw RegistryException.misconfigured("the " + type() + " registry cannot look schemas up; set use.schema.id");
    }

    @Override
    default void close() {}

    /** One version of a subject. */
    record SubjectVersion(String subject, int version, RegisteredSchema schema) {}
}
