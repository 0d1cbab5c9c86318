package dev.landfall.registry.confluent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.registry.RegistryException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of a Confluent schema that change values, such as field encryption. Landfall runs no rules, so each side
 * must stop at one that it would have to run: a writer would send protected fields in clear, and a reader would pass on
 * ciphertext.
 *
 * @param onRead the name of one such rule for readers, if there is any
 * @param onWrite the same for writers
 */
public record TransformRules(
        @Nullable String onRead, @Nullable String onWrite) {
    /** The key of {@link #onWrite} in a catalog and in an update set. */
    public static final String WRITE_RULE = "writeRule";

    static TransformRules in(JsonNode reply) {
        return new TransformRules(first(reply, "READ"), first(reply, "WRITE"));
    }

    /**
     * The first enabled rule that changes values on that side. A rule that omits its kind or its mode is assumed to
     * change values on both sides.
     */
    private static @Nullable String first(JsonNode reply, String side) {
        for (JsonNode rules : List.of(reply.at("/ruleSet/domainRules"), reply.at("/ruleSet/encodingRules"))) {
            for (JsonNode rule : rules) {
                if (rule.path("kind").asText("TRANSFORM").equals("TRANSFORM")
                        && rule.path("mode").asText("WRITEREAD").contains(side)
                        && !rule.path("disabled").asBoolean()) {
                    return rule.path("name").asText();
                }
            }
        }
        return null;
    }

    void requireReadable() {
        if (onRead != null) {
            throw RegistryException.misconfigured(explain(onRead, "read"));
        }
    }

    public void requireWritable() {
        if (onWrite != null) {
            throw RegistryException.misconfigured(explain(onWrite, "written"));
        }
    }

    private static String explain(String rule, String side) {
        return "the schema has the rule \"" + rule + "\", which changes values when they are " + side
                + "; Landfall runs no rules, so use Confluent's converter here";
    }
}
