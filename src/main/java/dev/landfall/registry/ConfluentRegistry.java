package dev.landfall.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.registry.RegisteredSchema.Reference;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Confluent's Schema Registry, or anything with its REST API. Reading needs only GET. */
public final class ConfluentRegistry implements SchemaRegistry {
    private static final String WITH_DELETED = "?deleted=true";
    private static final Pattern CONTEXT = Pattern.compile("^:\\.[^:]*:");

    private @Nullable RestClient client;
    private String normalize = "";

    /** A subject and version that hold a schema. */
    record Use(String subject, int version) {}

    @Override
    public String type() {
        return Catalog.CONFLUENT;
    }

    @Override
    public void configure(Map<String, ?> settings) {
        RegistrySettings parsed = new RegistrySettings(settings);
        client = new RestClient(parsed);
        normalize = parsed.config().getBoolean(RegistrySettings.NORMALIZE) ? "?normalize=true" : "";
    }

    @Override
    public RegisteredSchema byId(int id, @Nullable String subject) {
        return schema(id, getSchema("/schemas/ids/" + id + subjectQuery(subject)));
    }

    @Override
    public RegisteredSchema byGuid(UUID guid) {
        JsonNode reply = getSchema("/schemas/guids/" + guid);
        return schema(reply.path("id").asInt(), reply);
    }

    @Override
    public SubjectVersion version(String subject, int version) {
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
        return new SubjectVersion(
                subject,
                reply.path("version").asInt(version),
                schema(reply.path("id").asInt(), reply));
    }

    @Override
    public @Nullable Integer versionOf(int id, String subject) {
        return uses(id, subject).stream()
                .filter(use -> use.subject().equals(subject)
                        || CONTEXT.matcher(use.subject()).replaceFirst("").equals(subject))
                .map(Use::version)
                .max(Integer::compare)
                .orElse(null);
    }

    /** Best effort: some registries lack the call, and some logins may not make it. */
    List<Use> uses(int id, @Nullable String subject) {
        List<Use> uses = new ArrayList<>();
        try {
            getList("/schemas/ids/" + id + "/versions" + subjectQuery(subject))
                    .forEach(use -> uses.add(new Use(
                            use.path("subject").asText(), use.path("version").asInt())));
            return uses;
        } catch (RegistryException e) {
            return List.of();
        }
    }

    @Override
    public int register(String subject, String schema) {
        return post("/subjects/" + encode(subject) + "/versions", schema);
    }

    @Override
    public int lookUp(String subject, String schema) {
        return post("/subjects/" + encode(subject), schema);
    }

    List<Use> everyVersion(boolean withDeleted) {
        String query = withDeleted ? WITH_DELETED : "";
        List<Use> all = new ArrayList<>();
        for (JsonNode subject : getList("/subjects" + query)) {
            getList("/subjects/" + encode(subject.asText()) + "/versions" + query)
                    .forEach(version -> all.add(new Use(subject.asText(), version.asInt())));
        }
        return all;
    }

    private JsonNode getSchema(String path) {
        return client().call(path, null, reply -> reply.path("schema").isTextual());
    }

    private JsonNode getList(String path) {
        return client().call(path, null, JsonNode::isArray);
    }

    private int post(String path, String schema) {
        return client().call(
                        path + normalize,
                        Json.object().put("schema", schema),
                        reply -> reply.path("id").isInt())
                .get("id")
                .intValue();
    }

    private RestClient client() {
        return Objects.requireNonNull(client, "configure was not called");
    }

    private static RegisteredSchema schema(int id, JsonNode reply) {
        String type = reply.path("schemaType").asText("AVRO");
        if (!type.equals("AVRO")) {
            throw RegistryException.refused("the schema is " + type + ", not Avro; use a converter for " + type);
        }
        for (JsonNode rules : List.of(reply.at("/ruleSet/domainRules"), reply.at("/ruleSet/encodingRules"))) {
            for (JsonNode rule : rules) {
                if (rule.path("kind").asText().equals("TRANSFORM")
                        && !rule.path("disabled").asBoolean()) {
                    throw RegistryException.misconfigured("the schema has the rule " + rule.path("name")
                            + ", which changes values; Landfall runs no rules, so use Confluent's converter here");
                }
            }
        }
        String context = CONTEXT.matcher(reply.path("subject").asText())
                .results()
                .map(match -> match.group())
                .findFirst()
                .orElse("");
        List<Reference> references = Json.references(reply).stream()
                .map(reference -> CONTEXT.matcher(reference.subject()).find()
                        ? reference
                        : new Reference(reference.name(), context + reference.subject(), reference.version()))
                .toList();
        return new RegisteredSchema(id, reply.get("schema").asText(), references);
    }

    private static String subjectQuery(@Nullable String subject) {
        return subject == null ? "" : "?subject=" + encode(subject);
    }

    private static String encode(String subject) {
        return URLEncoder.encode(subject, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
