package dev.landfall.registry.catalog;

import dev.landfall.avro.SchemaParser;
import dev.landfall.base.BadValueException;
import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegistryException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Gives schemas their IDs and versions in a standalone registry. Creators need no lock between them: an ID or a version
 * belongs to whoever creates its file, and a loser looks at the winner's schema before it tries the next number.
 */
public final class SchemaCreator {
    private final RegistryFolder folder;
    private final Map<Integer, SchemaIdentity> seen = new HashMap<>();

    public SchemaCreator(RegistryFolder folder) {
        this.folder = folder;
    }

    /**
     * Gives the schema's ID: the one it has, else {@code wantedId}, else the highest plus one.
     *
     * @param subject if given, the schema becomes its next version, unless the subject already has it
     */
    public synchronized int create(String text, @Nullable Integer wantedId, @Nullable String subject) {
        if (wantedId != null && wantedId < 1) {
            throw RegistryException.refused("an ID must be between 1 and " + Integer.MAX_VALUE + ", not " + wantedId);
        }
        Schema schema;
        try {
            schema = SchemaParser.parseNew(text);
        } catch (BadValueException e) {
            throw RegistryException.refused(e.getMessage());
        }
        if (subject == null) {
            return store(schema, wantedId);
        }
        while (true) {
            NavigableMap<Integer, Integer> versions = folder.versions(subject);
            Optional<Integer> known =
                    find(schema, versions.values()).filter(id -> wantedId == null || id.equals(wantedId));
            if (known.isPresent() || (wantedId != null && versions.containsValue(wantedId))) {
                return known.orElseGet(() -> store(schema, wantedId));
            }
            Map.Entry<Integer, Integer> last = versions.lastEntry();
            if (last != null) {
                requireCompatible(subject, last.getKey(), folder.parse(folder.get(last.getValue())), schema);
            }
            int id = store(schema, wantedId);
            if (folder.addVersion(subject, last == null ? 1 : last.getKey() + 1, id)) {
                return id;
            }
        }
    }

    /** Looks in the subject, then among all IDs, because a file that was copied in by hand belongs to no subject. */
    synchronized int lookUp(String subject, String text) {
        folder.requireCatalog();
        Schema schema = SchemaParser.parseRegistered(text, List.of());
        return find(schema, folder.versions(subject).values())
                .or(() -> find(schema, folder.ids()))
                .orElseThrow(() -> RegistryException.notFound("the registry " + folder.name()
                        + " does not have this schema; create it, or set auto.register.schemas=true"));
    }

    private void requireCompatible(String subject, int version, Schema previous, Schema next) {
        Compatibility mode = folder.settings().compatibility();
        mode.problem(previous, next).ifPresent(problem -> {
            throw RegistryException.refused("the schema is not " + mode + " compatible with version " + version
                    + " of the subject " + subject + ": " + problem
                    + ". Change the schema, or the rule with landfall registry set --compatibility");
        });
    }

    private int store(Schema schema, @Nullable Integer wantedId) {
        if (wantedId != null) {
            if (folder.find(wantedId) == null) {
                prepareForNewId();
            }
            folder.keep(new RegisteredSchema(wantedId, schema.toString()), null);
            return wantedId;
        }
        NavigableSet<Integer> ids = folder.ids();
        SchemaIdentity wanted = identity(schema);
        int highest = ids.isEmpty() ? 0 : ids.last();
        Optional<Integer> known = find(schema, ids).or(() -> findMissedByListing(wanted, ids));
        if (known.isPresent()) {
            return known.get();
        }
        prepareForNewId();
        for (int id = highest + 1; id > 0; id++) {
            if (folder.add(new RegisteredSchema(id, schema.toString())) || holds(id, wanted)) {
                return id;
            }
        }
        throw RegistryException.refused(
                "the highest ID, " + Integer.MAX_VALUE + ", is taken; give a free one with --id");
    }

    /**
     * Lists again if the IDs have a gap. While others create schemas, a listing may show 8 and miss 7, which was
     * created just before it and may be the wanted schema.
     */
    private Optional<Integer> findMissedByListing(SchemaIdentity wanted, NavigableSet<Integer> listed) {
        return listed.isEmpty() || listed.size() == listed.last()
                ? Optional.empty()
                : folder.ids().stream().filter(id -> holds(id, wanted)).findFirst();
    }

    private void prepareForNewId() {
        RegistryFolder.FolderSettings settings = folder.settings();
        if (!settings.type().equals(SchemaCatalog.STANDALONE)) {
            throw RegistryException.refused("the registry " + folder.name() + " holds imported schemas, whose IDs only"
                    + " their own registry may hand out; to go on without it, import them with --registry standalone");
        }
        folder.declare(settings);
    }

    private Optional<Integer> find(Schema schema, Iterable<Integer> ids) {
        SchemaIdentity wanted = identity(schema);
        for (int id : ids) {
            if (holds(id, wanted)) {
                return Optional.of(id);
            }
        }
        return Optional.empty();
    }

    private boolean holds(int id, SchemaIdentity wanted) {
        if (!seen.containsKey(id)) {
            RegisteredSchema stored = folder.find(id);
            if (stored != null) {
                seen.put(id, SchemaIdentity.of(stored));
            }
        }
        return wanted.equals(seen.get(id));
    }

    private static SchemaIdentity identity(Schema schema) {
        return SchemaIdentity.of(new RegisteredSchema(0, schema.toString()));
    }
}
