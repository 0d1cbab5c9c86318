package dev.landfall.registry;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.registry.RegistryException.Kind;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Confluent registry whose answers are copied into a catalog, which answers in its place during an outage. The
 * registry is always asked first, and a catalog that fails never stops a message.
 */
final class MirroredRegistry implements SchemaRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(MirroredRegistry.class);

    private final ConfluentRegistry remote;
    private @Nullable Catalog catalog;
    private @Nullable RegistryFolder folder;

    /** Spares a second wait for a registry that has just failed. */
    private volatile boolean remoteIsDown;

    MirroredRegistry(ConfluentRegistry remote) {
        this.remote = remote;
    }

    @Override
    public String type() {
        return remote.type();
    }

    @Override
    public void configure(Map<String, ?> settings) {
        remote.configure(settings);
        catalog = Catalog.open(settings);
        folder = catalog.registry(settings, Catalog.CONFLUENT);
    }

    @Override
    public RegisteredSchema byId(int id, @Nullable String subject) {
        return ask(() -> mirror(remote.byId(id, subject)), () -> trusted(folder().get(id)));
    }

    @Override
    public RegisteredSchema byGuid(UUID guid) {
        return ask(
                () -> {
                    RegisteredSchema schema = remote.byGuid(guid);
                    ObjectNode note =
                            Json.withReferences(Json.document().put("schema", schema.text()), schema.references());
                    copy(() -> folder().addNote(guidFile(guid), note));
                    return schema;
                },
                () -> mirroredByGuid(folder(), guid));
    }

    static RegisteredSchema mirroredByGuid(RegistryFolder folder, UUID guid) {
        ObjectNode note = folder.note(guidFile(guid));
        if (note == null) {
            folder.requireCatalog();
            throw RegistryException.notFound("the registry " + folder.name() + " has no schema with this GUID");
        }
        return new RegisteredSchema(0, note.path("schema").asText(), Json.references(note));
    }

    @Override
    public SubjectVersion version(String subject, int version) {
        return ask(
                () -> {
                    SubjectVersion found = remote.version(subject, version);
                    mirror(found.schema());
                    copy(() -> folder().addVersion(
                                    subject, found.version(), found.schema().id()));
                    return found;
                },
                () -> {
                    SubjectVersion found = folder().version(subject, version);
                    trusted(found.schema());
                    return found;
                });
    }

    @Override
    public @Nullable Integer versionOf(int id, String subject) {
        Integer version = remoteIsDown ? null : remote.versionOf(id, subject);
        try {
            if (version == null) {
                return folder().versionOf(id, subject);
            }
            if (folder().find(id) != null) {
                folder().addVersion(subject, version, id);
            }
        } catch (RegistryException e) {
            warn(e);
        }
        return version;
    }

    @Override
    public int register(String subject, String schema) {
        return mirrorWritten(remote.register(subject, schema), subject);
    }

    @Override
    public int lookUp(String subject, String schema) {
        return mirrorWritten(remote.lookUp(subject, schema), subject);
    }

    @Override
    public void close() {
        if (catalog != null) {
            catalog.close();
        }
    }

    /** Fetches the schema back, since the registry may hold it in another spelling. */
    private int mirrorWritten(int id, String subject) {
        copy(() -> {
            byId(id, subject).parse(this);
            versionOf(id, subject);
        });
        return id;
    }

    private RegisteredSchema mirror(RegisteredSchema schema) {
        copy(() -> {
            SchemaImporter.declareImported(folder());
            try {
                folder().keep(schema);
            } catch (RegistryException e) {
                if (e.kind() == Kind.REFUSED) {
                    folder().addNote(conflictFile(schema.id()), Json.document().put("schema", schema.text()));
                }
                throw e;
            }
        });
        return schema;
    }

    /** An ID that has meant two schemas, as in two contexts or after a registry was rebuilt, is not guessed at. */
    private RegisteredSchema trusted(RegisteredSchema schema) {
        if (folder().note(conflictFile(schema.id())) != null) {
            throw RegistryException.refused("the registry has served another schema under ID " + schema.id());
        }
        folder().parse(schema);
        return schema;
    }

    private <T> T ask(Supplier<T> fromRemote, Supplier<T> fromCatalog) {
        try {
            T answer = fromRemote.get();
            remoteIsDown = false;
            return answer;
        } catch (RegistryException outage) {
            remoteIsDown = outage.kind() == Kind.UNAVAILABLE;
            if (outage.kind() != Kind.UNAVAILABLE) {
                throw outage;
            }
            try {
                T copy = fromCatalog.get();
                LOG.warn("Using the catalog's copy of a schema, because {}", outage.getMessage());
                return copy;
            } catch (RegistryException e) {
                throw RegistryException.unavailable(
                        outage.getMessage() + "; and the catalog cannot stand in: " + e.getMessage(), outage);
            }
        }
    }

    private static void copy(Runnable write) {
        try {
            write.run();
        } catch (RuntimeException e) {
            warn(e);
        }
    }

    private static void warn(RuntimeException e) {
        LOG.warn("A schema was not copied into the catalog, so it cannot be served in an outage: {}", e.getMessage());
    }

    private static String guidFile(UUID guid) {
        return "guids/" + guid + ".json";
    }

    private static String conflictFile(int id) {
        return id + ".conflict.json";
    }

    private RegistryFolder folder() {
        return Objects.requireNonNull(folder, "configure was not called");
    }
}
