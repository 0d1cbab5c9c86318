package dev.landfall.registry.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.BadValueException;
import dev.landfall.json.JsonTrees;
import dev.landfall.json.TextDecoder;
import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegisteredSchema.Reference;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.SchemaRegistry;
import dev.landfall.registry.SchemaRegistry.SubjectVersion;
import dev.landfall.registry.confluent.ReferenceJson;
import dev.landfall.registry.confluent.TransformRules;
import dev.landfall.store.ObjectStore;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The files of one registry in a catalog. All but {@code registry.json} are created once and never change.
 *
 * <pre>
 * registry.json                   type, tracked, compatibility
 * context.json                    the Confluent context that its schemas were imported from, if any
 * 7.avsc                          the schema with ID 7
 * 7.references.json               the schemas it refers to, if any; written before it
 * 7.rules.json                    the rule that an imported schema has for writers, if any; written before it
 * subjects/orders-value/2.json    the ID of version 2; written after the schema
 * </pre>
 */
public final class RegistryFolder {
    private static final String NUMBER = "([1-9]\\d{0,9})";
    private static final Pattern SCHEMA_FILE = Pattern.compile(NUMBER + "\\.avsc");
    private static final Pattern VERSION_FILE = Pattern.compile(NUMBER + "\\.json");
    private static final Pattern SUBJECT_FILE = Pattern.compile("((?:[^/%]|%\\p{XDigit}{2})++)/" + NUMBER + "\\.json");
    private static final String SETTINGS_FILE = "registry.json";
    private static final String RULES_SUFFIX = ".rules.json";

    /** The components are the keys of {@code registry.json}. An update set takes only {@code tracked} registries. */
    public record FolderSettings(String type, boolean tracked, Compatibility compatibility) {}

    private final SchemaCatalog catalog;
    private final String name;

    RegistryFolder(SchemaCatalog catalog, String name) {
        this.catalog = catalog;
        this.name = name;
    }

    public String name() {
        return name;
    }

    FolderSettings settings() {
        ObjectNode file = catalog.readDocument(key(SETTINGS_FILE));
        return settings(file == null ? JsonTrees.object() : file);
    }

    /** A folder made by hand has no settings file, so each setting has a default. */
    FolderSettings settings(ObjectNode file) {
        String type = file.path("type")
                .asText(name.equals(SchemaCatalog.CONFLUENT) ? SchemaCatalog.CONFLUENT : SchemaCatalog.STANDALONE);
        String mode = file.path("compatibility").asText("BACKWARD");
        try {
            return new FolderSettings(
                    type,
                    file.path("tracked").asBoolean(type.equals(SchemaCatalog.STANDALONE)),
                    Compatibility.valueOf(mode.toUpperCase(Locale.ROOT)));
        } catch (IllegalArgumentException e) {
            throw RegistryException.misconfigured("the registry " + name + " has the compatibility " + mode
                    + "; it must be one of " + List.of(Compatibility.values()));
        }
    }

    /** Changes the settings that are not null, and keeps every other key of the file. */
    public FolderSettings change(@Nullable Boolean tracked, @Nullable Compatibility compatibility) {
        while (true) {
            String key = key(SETTINGS_FILE);
            ObjectStore.Versioned stored = catalog.read(key);
            ObjectNode file = CatalogJson.FORMAT.create();
            if (stored != null) {
                file.setAll(CatalogJson.parse(stored.content(), catalog.locate(key)));
            }
            if (tracked != null) {
                file.put("tracked", tracked);
            }
            if (compatibility != null) {
                file.put("compatibility", compatibility.name());
            }
            FolderSettings settings = settings(file);
            if (catalog.replace(key, stored == null ? null : stored.version(), file.setAll(toJson(settings)))) {
                return settings;
            }
        }
    }

    /** Writes the settings file if there is none. */
    void declare(FolderSettings settings) {
        addNote(SETTINGS_FILE, CatalogJson.FORMAT.create().setAll(toJson(settings)));
    }

    static ObjectNode toJson(FolderSettings settings) {
        return JsonTrees.MAPPER.valueToTree(settings);
    }

    public NavigableSet<Integer> ids() {
        return numbers(key(""), SCHEMA_FILE);
    }

    public RegisteredSchema get(int id) {
        // Refuses a folder in a newer format.
        settings();
        RegisteredSchema schema = find(id);
        if (schema == null) {
            catalog.requirePresent();
            throw RegistryException.notFound("there is no file " + catalog.locate(key(id + ".avsc")));
        }
        return schema;
    }

    @Nullable
    RegisteredSchema find(int id) {
        ObjectStore.Versioned file = catalog.read(key(id + ".avsc"));
        if (file == null) {
            return null;
        }
        ObjectNode references = catalog.readDocument(key(id + ".references.json"));
        try {
            String text = CatalogJson.unwrapSchema(TextDecoder.decode(file.content()));
            return new RegisteredSchema(id, text, references == null ? List.of() : ReferenceJson.read(references));
        } catch (BadValueException e) {
            throw damaged(id, e);
        }
    }

    /** A file that does not parse may be only half copied. The message is not at fault, so that counts as an outage. */
    public Schema parse(RegisteredSchema schema) {
        try {
            return schema.parse(this::resolve);
        } catch (BadValueException e) {
            throw damaged(schema.id(), e);
        }
    }

    private RegisteredSchema resolve(Reference reference) {
        return version(reference.subject(), reference.version()).schema();
    }

    private RegistryException damaged(int id, BadValueException e) {
        return RegistryException.unavailable(
                "cannot use " + catalog.locate(key(id + ".avsc")) + ": " + e.getMessage(), e);
    }

    /** Stores a schema if its ID is free, and says whether it was. */
    boolean add(RegisteredSchema schema) {
        if (!schema.references().isEmpty()) {
            if (find(schema.id()) != null) {
                return false;
            }
            catalog.create(
                    key(schema.id() + ".references.json"),
                    JsonTrees.prettyBytes(ReferenceJson.write(CatalogJson.FORMAT.create(), schema.references())));
        }
        byte[] text = schema.text().getBytes(StandardCharsets.UTF_8);
        JsonNode json = JsonTrees.parseOrMissing(text);
        return catalog.create(key(schema.id() + ".avsc"), json.isMissingNode() ? text : JsonTrees.prettyBytes(json));
    }

    /**
     * Stores a schema under the ID it has, and says whether it is new. Refuses if the ID means another schema.
     *
     * @param writeRule the name of a rule that the schema's writers must run, if any
     */
    boolean keep(RegisteredSchema schema, @Nullable String writeRule) {
        RegisteredSchema stored = find(schema.id());
        if (stored != null) {
            requireSame(schema, stored);
        }
        if (writeRule != null) {
            addNote(schema.id() + RULES_SUFFIX, CatalogJson.FORMAT.create().put(TransformRules.WRITE_RULE, writeRule));
        }
        boolean added = stored == null && add(schema);
        if (stored == null && !added) {
            requireSame(schema, get(schema.id()));
        }
        return added;
    }

    private void requireSame(RegisteredSchema schema, RegisteredSchema stored) {
        if (!SchemaIdentity.of(schema).equals(SchemaIdentity.of(stored))) {
            throw RegistryException.refused("ID " + schema.id() + " is taken by another schema in the registry " + name
                    + ", and an ID never changes meaning");
        }
    }

    /** The schema's rule for writers, if any. A schema with a rule for readers is never stored. */
    TransformRules rules(int id) {
        ObjectNode rules = note(id + RULES_SUFFIX);
        return new TransformRules(
                null,
                rules == null ? null : rules.path(TransformRules.WRITE_RULE).textValue());
    }

    /** Each subject's IDs, by version. */
    public SortedMap<String, NavigableMap<Integer, Integer>> subjects() {
        SortedMap<String, NavigableMap<Integer, Integer>> subjects = new TreeMap<>();
        for (String file : catalog.list(key("subjects/"))) {
            Matcher parts = SUBJECT_FILE.matcher(file);
            if (parts.matches()) {
                subjects.computeIfAbsent(URLDecoder.decode(parts.group(1), StandardCharsets.UTF_8), this::versions);
            }
        }
        return subjects;
    }

    /** A subject's IDs, by version. */
    NavigableMap<Integer, Integer> versions(String subject) {
        NavigableMap<Integer, Integer> versions = new TreeMap<>();
        for (int version : numbers(subjectFolder(subject), VERSION_FILE)) {
            Integer id = idOf(subject, version);
            if (id != null) {
                versions.put(version, id);
            }
        }
        return versions;
    }

    @Nullable
    Integer idOf(String subject, int version) {
        ObjectNode file = catalog.readDocument(subjectFolder(subject) + version + ".json");
        return file == null ? null : file.path("id").asInt();
    }

    SubjectVersion version(String subject, int version) {
        int number = version == SchemaRegistry.LATEST
                ? Objects.requireNonNullElse(
                        numbers(subjectFolder(subject), VERSION_FILE).pollLast(), 0)
                : version;
        Integer id = idOf(subject, number);
        if (id == null) {
            catalog.requirePresent();
            throw RegistryException.notFound("the registry " + name + " has no "
                    + (number == 0 ? "" : "version " + number + " of the ") + "subject " + subject);
        }
        return new SubjectVersion(subject, number, get(id));
    }

    @Nullable
    Integer versionOf(int id, String subject) {
        return versions(subject).descendingMap().entrySet().stream()
                .filter(version -> version.getValue() == id)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
    }

    /** Says whether the version now holds that ID. */
    boolean addVersion(String subject, int version, int id) {
        Integer stored = idOf(subject, version);
        if (stored == null) {
            catalog.create(
                    subjectFolder(subject) + version + ".json",
                    JsonTrees.prettyBytes(CatalogJson.FORMAT.create().put("id", id)));
            stored = idOf(subject, version);
        }
        return stored != null && stored == id;
    }

    /** Reads one of the files that a mirror or an import keeps beside the schemas. */
    @Nullable
    ObjectNode note(String file) {
        return catalog.readDocument(key(file));
    }

    void addNote(String file, ObjectNode note) {
        if (note(file) == null) {
            catalog.create(key(file), JsonTrees.prettyBytes(note));
        }
    }

    void requireCatalog() {
        catalog.requirePresent();
    }

    private NavigableSet<Integer> numbers(String folder, Pattern pattern) {
        NavigableSet<Integer> numbers = new TreeSet<>();
        for (String file : catalog.list(folder)) {
            Matcher parts = pattern.matcher(file);
            if (parts.matches() && Long.parseLong(parts.group(1)) <= Integer.MAX_VALUE) {
                numbers.add(Integer.valueOf(parts.group(1)));
            }
        }
        return numbers;
    }

    private String subjectFolder(String subject) {
        if (subject.isEmpty()) {
            throw RegistryException.refused("a subject's name must not be empty");
        }
        String encoded = URLEncoder.encode(subject, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replaceFirst("^\\.", "%2E");
        return key("subjects/" + encoded + "/");
    }

    private String key(String file) {
        return name + "/" + file;
    }
}
