package dev.landfall.registry.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.BadValueException;
import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegisteredSchema.Reference;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.confluent.TransformRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The schemas of a catalog's tracked registries, as one file that moves them to another environment. */
public final class UpdateSet {
    /** What applying would do. If there is a conflict, it would do nothing. */
    public record Plan(List<String> additions, List<String> conflicts) {}

    private record Version(String subject, int version, int id) {}

    private record Part(
            String name,
            ObjectNode settings,
            SortedMap<Integer, RegisteredSchema> schemas,
            Map<Integer, String> writeRules,
            List<Version> versions) {
        Part(String name, ObjectNode settings) {
            this(name, settings, new TreeMap<>(), new HashMap<>(), new ArrayList<>());
        }

        void noteWriteRule(int id, @Nullable String rule) {
            if (rule != null) {
                writeRules.put(id, rule);
            }
        }

        RegisteredSchema resolve(Reference reference) {
            return versions.stream()
                    .filter(v -> v.subject().equals(reference.subject()) && v.version() == reference.version())
                    .findFirst()
                    .map(v -> schemas.get(v.id()))
                    .orElseThrow(
                            () -> new BadValueException("it refers to " + reference.name() + ", which is missing"));
        }
    }

    private final List<Part> parts;

    private UpdateSet(List<Part> parts) {
        this.parts = parts;
    }

    public static UpdateSet of(SchemaCatalog catalog) {
        List<Part> parts = new ArrayList<>();
        for (RegistryFolder folder : catalog.registries()) {
            RegistryFolder.Settings settings = folder.settings();
            if (settings.tracked()) {
                Part part = new Part(folder.name(), RegistryFolder.toJson(settings));
                // Versions first: each is written after its schema, so none can name a schema that the set lacks.
                folder.subjects()
                        .forEach((subject, versions) -> versions.forEach(
                                (version, id) -> part.versions().add(new Version(subject, version, id))));
                for (int id : folder.ids()) {
                    part.schemas().put(id, folder.get(id));
                    part.noteWriteRule(id, folder.transforms(id).onWrite());
                }
                check(part);
                parts.add(part);
            }
        }
        return new UpdateSet(parts);
    }

    public static UpdateSet parse(byte[] file) {
        if (!(CatalogJson.parseOrNull(file) instanceof ObjectNode json)
                || !json.path("registries").isArray()) {
            throw RegistryException.refused("the file is not an update set; make one with landfall schema export");
        }
        List<Part> parts = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (JsonNode registry : CatalogJson.parseDocument(file, "the update set").path("registries")) {
            String name = registry.path("name").asText();
            require(SchemaCatalog.isRegistryName(name) && names.add(name), "a registry's name is invalid or repeated");
            Part part = new Part(name, (ObjectNode) registry);
            for (JsonNode schema : registry.path("schemas")) {
                int id = positive(schema, "id");
                var parsed = new RegisteredSchema(id, schema.path("schema").toString(), CatalogJson.references(schema));
                require(part.schemas().put(id, parsed) == null, name + " has ID " + id + " twice");
                part.noteWriteRule(id, schema.path(TransformRules.WRITE_RULE).textValue());
            }
            for (JsonNode version : registry.path("versions")) {
                part.versions()
                        .add(new Version(
                                version.path("subject").asText(),
                                positive(version, "version"),
                                positive(version, "id")));
            }
            check(part);
            parts.add(part);
        }
        return new UpdateSet(parts);
    }

    private static void check(Part part) {
        Set<Map.Entry<String, Integer>> seen = new HashSet<>();
        for (Version version : part.versions()) {
            require(
                    part.schemas().containsKey(version.id())
                            && seen.add(Map.entry(version.subject(), version.version())),
                    describe(part, version) + " is repeated, or its schema is missing");
        }
        for (RegisteredSchema schema : part.schemas().values()) {
            try {
                schema.parse(part::resolve);
            } catch (BadValueException e) {
                require(false, part.name() + " ID " + schema.id() + ": " + e.getMessage());
            }
        }
    }

    private static int positive(JsonNode holder, String key) {
        require(holder.path(key).isInt() && holder.get(key).intValue() > 0, "an entry has no valid " + key);
        return holder.get(key).intValue();
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw RegistryException.refused("the update set is not valid: " + problem);
        }
    }

    public int schemaCount() {
        return parts.stream().mapToInt(part -> part.schemas().size()).sum();
    }

    public byte[] toFile() {
        ObjectNode file = CatalogJson.document();
        ArrayNode registries = file.putArray("registries");
        for (Part part : parts) {
            ObjectNode registry =
                    registries.addObject().put("name", part.name()).setAll(part.settings());
            ArrayNode schemas = registry.putArray("schemas");
            for (RegisteredSchema schema : part.schemas().values()) {
                ObjectNode entry = schemas.addObject().put("id", schema.id());
                if (part.writeRules().containsKey(schema.id())) {
                    entry.put(TransformRules.WRITE_RULE, part.writeRules().get(schema.id()));
                }
                CatalogJson.withReferences(entry, schema.references()).set("schema", CatalogJson.schemaTree(schema.text()));
            }
            ArrayNode versions = registry.putArray("versions");
            part.versions()
                    .forEach(v -> versions.addObject()
                            .put("subject", v.subject())
                            .put("version", v.version())
                            .put("id", v.id()));
        }
        return CatalogJson.bytes(file);
    }

    public Plan plan(SchemaCatalog catalog) {
        Plan plan = new Plan(new ArrayList<>(), new ArrayList<>());
        for (Part part : parts) {
            RegistryFolder folder = catalog.registry(part.name());
            folder.settings();
            folder.settings(part.settings());
            for (RegisteredSchema schema : part.schemas().values()) {
                RegisteredSchema stored = folder.find(schema.id());
                if (stored == null) {
                    plan.additions().add(part.name() + " ID " + schema.id());
                } else if (!SchemaIdentity.of(stored).equals(SchemaIdentity.of(schema))) {
                    plan.conflicts().add(part.name() + " ID " + schema.id() + " is another schema in the catalog");
                }
            }
            for (Version version : part.versions()) {
                Integer stored = folder.idOf(version.subject(), version.version());
                if (stored == null) {
                    plan.additions().add(describe(part, version));
                } else if (stored != version.id()) {
                    plan.conflicts()
                            .add(describe(part, version) + " is ID " + version.id() + ", but ID " + stored
                                    + " in the catalog");
                }
            }
        }
        return plan;
    }

    /** Carries out the plan if it has no conflict, and gives it. After an interruption, apply again. */
    public Plan apply(SchemaCatalog catalog) {
        Plan plan = plan(catalog);
        if (!plan.conflicts().isEmpty()) {
            return plan;
        }
        for (Part part : parts) {
            RegistryFolder folder = catalog.registry(part.name());
            folder.declare(folder.settings(part.settings()));
            part.schemas()
                    .forEach((id, schema) ->
                            folder.keep(schema, part.writeRules().get(id)));
            for (Version version : part.versions()) {
                if (!folder.addVersion(version.subject(), version.version(), version.id())) {
                    throw RegistryException.refused(describe(part, version) + " was taken while the set was applied");
                }
            }
        }
        return plan;
    }

    private static String describe(Part part, Version version) {
        return part.name() + " subject " + version.subject() + " version " + version.version();
    }
}
