package dev.landfall.registry.confluent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.json.JsonTrees;
import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegisteredSchema.Reference;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.RegistrySettings;
import dev.landfall.registry.SchemaRegistry;
import dev.landfall.registry.SchemaRegistry.SubjectVersion;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Confluent's Schema Registry, or anything with its REST API. Reading needs only GET. Every schema that is asked for by
 * ID or by subject passes through a {@code fetch} method, which a subclass may override.
 */
public class ConfluentRegistry implements SchemaRegistry {
    public static final String TYPE = "confluent";

    private static final String WITH_DELETED = "?deleted=true";

    private @Nullable RestClient client;
    private String normalize = "";

    /** A subject and version that hold a schema. */
    public record SchemaUse(String subject, int version) {}

    /**
     * A schema with its rules, before they are checked.
     *
     * @param version 0 unless it was asked for by its subject
     */
    public record FetchedSchema(RegisteredSchema schema, int version, TransformRules rules) {
        public int id() {
            return schema.id();
        }

        public FetchedSchema toRead() {
            rules.requireReadable();
            return this;
        }

        FetchedSchema toWrite() {
            rules.requireWritable();
            return this;
        }

        SubjectVersion in(String subject) {
            return new SubjectVersion(subject, version, schema);
        }
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public void configure(Map<String, ?> settings) {
        RegistrySettings parsed = new RegistrySettings(settings);
        client = new RestClient(parsed);
        normalize = parsed.getBoolean(RegistrySettings.NORMALIZE) ? "?normalize=true" : "";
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
        try {
            JsonNode reply = getSchema("/schemas/guids/" + guid);
            return fetched(reply.path("id").asInt(), 0, reply).toRead().schema();
        } catch (RegistryException e) {
            // A registry before version 8 answers with a plain 404, which looks the same as a proxy with no route.
            throw e.kind() != RegistryException.Kind.UNAVAILABLE
                    ? e
                    : RegistryException.unavailable(
                            e.getMessage() + " (a message that starts with byte 1 names its schema by a GUID, which"
                                    + " needs Confluent's registry 8 or later)",
                            e);
        }
    }

    @Override
    public SubjectVersion version(String subject, int version) {
        return fetch(subject, version).toRead().in(subject);
    }

    @Override
    public SubjectVersion latestToWrite(String subject) {
        return fetch(subject, LATEST).toWrite().in(subject);
    }

    public FetchedSchema fetch(int id, @Nullable String subject) {
        return fetched(id, 0, getSchema(idPath(id, subject)));
    }

    public FetchedSchema fetch(String subject, int version) {
        String path = "/subjects/" + encode(subject) + "/versions/" + (version == LATEST ? "latest" : version);
        JsonNode reply;
        try {
            reply = getSchema(path);
        } catch (RegistryException e) {
            if (e.kind() != RegistryException.Kind.NOT_FOUND || version == LATEST) {
                throw e;
            }
            // Old messages and references still need a version that was soft-deleted.
            reply = getSchema(path + WITH_DELETED);
        }
        return fetched(reply.path("id").asInt(), reply.path("version").asInt(version), reply);
    }

    @Override
    public @Nullable Integer versionOf(int id, String subject) {
        return uses(id, subject).stream()
                .filter(use -> use.subject().equals(subject)
                        || RegistryContext.unqualified(use.subject()).equals(subject))
                .map(SchemaUse::version)
                .max(Integer::compare)
                .orElse(null);
    }

    /** Best effort: some registries lack the call, and some logins may not make it. */
    public List<SchemaUse> uses(int id, @Nullable String subject) {
        List<SchemaUse> uses = new ArrayList<>();
        try {
            getList("/schemas/ids/" + id + "/versions" + subjectQuery(subject))
                    .forEach(use -> uses.add(new SchemaUse(
                            use.path("subject").asText(), use.path("version").asInt())));
            return uses;
        } catch (RegistryException e) {
            return List.of();
        }
    }

    @Override
    public int register(String subject, String schema) {
        return post("/subjects/" + encode(subject) + "/versions", subject, schema);
    }

    @Override
    public int lookUp(String subject, String schema) {
        return post("/subjects/" + encode(subject), subject, schema);
    }

    /** The subjects of every context, unless the URL names one. */
    public List<String> subjects(boolean withDeleted) {
        return getList("/subjects" + (withDeleted ? WITH_DELETED : ""))
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    public List<SchemaUse> everyVersion(List<String> subjects, boolean withDeleted) {
        String query = withDeleted ? WITH_DELETED : "";
        List<SchemaUse> all = new ArrayList<>();
        for (String subject : subjects) {
            getList("/subjects/" + encode(subject) + "/versions" + query)
                    .forEach(version -> all.add(new SchemaUse(subject, version.asInt())));
        }
        return all;
    }

    private JsonNode getSchema(String path) {
        return client().call(path, null, reply -> reply.path("schema").isTextual());
    }

    private JsonNode getList(String path) {
        return client().call(path, null, JsonNode::isArray);
    }

    private int post(String path, String subject, String schema) {
        JsonNode reply = client().call(
                        path + normalize,
                        JsonTrees.object().put("schema", schema),
                        answer -> answer.path("id").isInt());
        int id = reply.get("id").intValue();
        TransformRules.in(reply.has("schema") || reply.has("ruleSet") ? reply : fetchBack(id, subject))
                .requireWritable();
        return id;
    }

    /**
     * Fetches a schema for its rules, when the reply to a write held only the ID. A writer that may not read goes on
     * without them, since it has no way to learn of any.
     */
    private JsonNode fetchBack(int id, String subject) {
        try {
            return getSchema(idPath(id, subject));
        } catch (RegistryException e) {
            if (e.isOutage()) {
                throw e;
            }
            return JsonTrees.object();
        }
    }

    private RestClient client() {
        return Objects.requireNonNull(client, "configure was not called");
    }

    private static FetchedSchema fetched(int id, int version, JsonNode reply) {
        String type = reply.path("schemaType").asText("AVRO");
        if (!type.equals("AVRO")) {
            throw RegistryException.refused("the schema is " + type + ", not Avro; use a converter for " + type);
        }
        String holder = reply.path("subject").asText();
        List<Reference> references = ReferenceJson.read(reply).stream()
                .map(reference -> new Reference(
                        reference.name(),
                        RegistryContext.qualifiedLike(holder, reference.subject()),
                        reference.version()))
                .toList();
        return new FetchedSchema(
                new RegisteredSchema(id, reply.get("schema").asText(), references), version, TransformRules.in(reply));
    }

    private static String idPath(int id, @Nullable String subject) {
        return "/schemas/ids/" + id + subjectQuery(subject);
    }

    private static String subjectQuery(@Nullable String subject) {
        return subject == null ? "" : "?subject=" + encode(subject);
    }

    private static String encode(String subject) {
        return URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
