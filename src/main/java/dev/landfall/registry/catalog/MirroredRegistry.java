package dev.landfall.registry.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.RegistryException.Kind;
import dev.landfall.registry.SchemaRegistry;
import dev.landfall.registry.confluent.ConfluentRegistry;
import dev.landfall.registry.confluent.ConfluentRegistry.Served;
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
public final class MirroredRegistry implements SchemaRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(MirroredRegistry.class);

    private final ConfluentRegistry remote;
    private @Nullable SchemaCatalog catalog;
    private @Nullable RegistryFolder folder;

    /** Spares a second wait for a registry that has just failed. */
    private volatile boolean remoteIsDown;

    public MirroredRegistry(ConfluentRegistry remote) {
        this.remote = remote;
    }

    @Override
    public String type() {
        return remote.type();
    }

    @Override
    public void configure(Map<String, ?> settings) {
        remote.configure(settings);
        catalog = SchemaCatalog.open(settings);
        folder = catalog.registry(settings, SchemaCatalog.CONFLUENT);
    }

    @Override
    public RegisteredSchema byId(int id, @Nullable String subject) {
        return fetch(id, subject).toRead().schema();
    }

    @Override
    public RegisteredSchema byIdToWrite(int id, @Nullable String subject) {
        return fetch(id, subject).toWrite().schema();
    }

    @Override
    public RegisteredSchema byGuid(UUID guid) {
        return ask(
                () -> {
                    RegisteredSchema schema = remote.byGuid(guid);
                    ObjectNode note =
                            CatalogJson.withReferences(CatalogJson.document().put("schema", schema.text()), schema.references());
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
        return new RegisteredSchema(0, note.path("schema").asText(), CatalogJson.references(note));
    }

    @Override
    public SubjectVersion version(String subject, int version) {
        return fetch(subject, version).toRead().in(subject);
    }

    @Override
    public SubjectVersion latestToWrite(String subject) {
        return fetch(subject, LATEST).toWrite().in(subject);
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

    private Served fetch(int id, @Nullable String subject) {
        return ask(
                () -> {
                    Served served = remote.fetch(id, subject);
                    mirror(served);
                    return served;
                },
                () -> trusted(folder().get(id), 0));
    }

    private Served fetch(String subject, int version) {
        return ask(
                () -> {
                    Served served = remote.fetch(subject, version);
                    if (mirror(served)) {
                        copy(() -> folder().addVersion(
                                        subject,
                                        served.version(),
                                        served.schema().id()));
                    }
                    return served;
                },
                () -> {
                    SubjectVersion found = folder().version(subject, version);
                    return trusted(found.schema(), found.version());
                });
    }

    /** False for a schema with a rule for readers. That is never copied, so a catalog's reader need not look for rules. */
    private boolean mirror(Served served) {
        if (served.transforms().onRead() != null) {
            return false;
        }
        RegisteredSchema schema = served.schema();
        copy(() -> {
            SchemaImporter.declareImported(folder());
            try {
                folder().keep(schema, served.transforms().onWrite());
            } catch (RegistryException e) {
                if (e.kind() == Kind.REFUSED) {
                    folder().addNote(conflictFile(schema.id()), CatalogJson.document().put("schema", schema.text()));
                }
                throw e;
            }
        });
        return true;
    }

    /** An ID that has meant two schemas, as in two contexts or after a registry was rebuilt, is not guessed at. */
    private Served trusted(RegisteredSchema schema, int version) {
        if (folder().note(conflictFile(schema.id())) != null) {
            throw RegistryException.refused("the registry has served another schema under ID " + schema.id());
        }
        folder().parse(schema);
        return new Served(schema, version, folder().transforms(schema.id()));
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
