package dev.landfall.registry;

import dev.landfall.registry.ConfluentRegistry.Use;
import dev.landfall.registry.SchemaRegistry.SubjectVersion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Copies schemas from a Confluent registry into a catalog, with their IDs and all they refer to. Repeatable. */
public final class SchemaImporter {
    private final ConfluentRegistry remote = new ConfluentRegistry();
    private final RegistryFolder folder;
    private final Set<Use> visited = new HashSet<>();
    private final SortedSet<Integer> ids = new TreeSet<>();
    private int added;

    public SchemaImporter(Map<String, ?> settings, RegistryFolder folder) {
        remote.configure(settings);
        this.folder = folder;
    }

    public void importVersion(String subject, int version) {
        if (visited.add(new Use(subject, version))) {
            store(remote.version(subject, version));
        }
    }

    public void importId(int id) {
        store(remote.byId(id, null));
        remote.uses(id, null).forEach(use -> storeVersion(use.subject(), use.version(), id));
    }

    /**
     * A soft-deleted version keeps its ID, which old messages carry, but not its place in the subject.
     *
     * @param progress takes the versions done and their total
     * @return the versions that were left out because they are not Avro, each with its reason
     */
    public List<String> importAll(BiConsumer<Integer, Integer> progress) {
        Set<Use> live = new HashSet<>(remote.everyVersion(false));
        List<Use> all = remote.everyVersion(true);
        List<String> skipped = new ArrayList<>();
        int done = 0;
        for (Use use : all) {
            SubjectVersion found = null;
            try {
                found = remote.version(use.subject(), use.version());
            } catch (RegistryException e) {
                if (e.kind() != RegistryException.Kind.REFUSED) {
                    throw e;
                }
                skipped.add(use.subject() + " version " + use.version() + ": " + e.getMessage());
            }
            if (found != null && !live.contains(use)) {
                store(found.schema());
            } else if (found != null && visited.add(use)) {
                store(found);
            }
            progress.accept(++done, all.size());
        }
        return skipped;
    }

    /** The IDs that were imported, or that were already there. */
    public SortedSet<Integer> ids() {
        return ids;
    }

    public int added() {
        return added;
    }

    /** The registry named standalone stays one, so that a team can leave its server behind and go on from its IDs. */
    static void declareImported(RegistryFolder folder) {
        boolean standalone = folder.name().equals(Catalog.STANDALONE);
        folder.declare(new RegistryFolder.Settings(
                standalone ? Catalog.STANDALONE : Catalog.CONFLUENT, standalone, Compatibility.BACKWARD));
    }

    private void store(SubjectVersion found) {
        store(found.schema());
        storeVersion(found.subject(), found.version(), found.schema().id());
    }

    private void store(RegisteredSchema schema) {
        schema.references().forEach(reference -> importVersion(reference.subject(), reference.version()));
        if (ids.isEmpty()) {
            declareImported(folder);
        }
        added += folder.keep(schema) ? 1 : 0;
        ids.add(schema.id());
    }

    private void storeVersion(String subject, int version, int id) {
        if (!folder.addVersion(subject, version, id)) {
            throw RegistryException.refused(
                    "version " + version + " of the subject " + subject + " is another schema in the registry "
                            + folder.name() + "; import into a new one with --registry");
        }
    }
}
