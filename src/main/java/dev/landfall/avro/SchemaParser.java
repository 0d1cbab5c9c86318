package dev.landfall.avro;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import dev.landfall.json.JsonReader;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.avro.JsonProperties;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Parses schemas within the {@link Limits}. Both methods throw {@link BadValueException}. */
public final class SchemaParser {
    private static final int MAX_REASON_CHARS = 300;

    private SchemaParser() {}

    /**
     * Parses a schema that data was written with. Old registries hold illegal names and defaults, so those pass.
     *
     * @param references the schemas that define the names it uses, each after those that it uses itself
     */
    public static Schema parseRegistered(String text, List<String> references) {
        return parse(new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false), text, references);
    }

    /** Parses a schema that is about to get an ID. */
    public static Schema parseNew(String text) {
        return parse(new Schema.Parser(), text, List.of());
    }

    private static Schema parse(Schema.Parser parser, String text, List<String> references) {
        if (text.length() > Limits.SCHEMA_CHARS) {
            throw new BadValueException("the schema is longer than " + Limits.SCHEMA_CHARS + " characters");
        }
        Schema schema;
        try {
            references.forEach(reference -> parser.parse(new SchemaJson(reference).withWholeNumbers()));
            schema = parser.parse(new SchemaJson(text).withWholeNumbers());
        } catch (RuntimeException e) {
            String unknown =
                    references.isEmpty() ? new SchemaJson(text).unknownType().orElse(null) : null;
            if (unknown != null) {
                throw new BadValueException("not a valid Avro schema: " + BadValueException.quote(unknown)
                        + " is neither an Avro type nor a name that the schema defines");
            }
            throw new BadValueException("not a valid Avro schema: " + reason(text, e));
        } catch (StackOverflowError e) {
            // Avro's parser follows chains of names by recursion, and has no limit to set.
            throw new BadValueException("the schema is nested more than " + Limits.SCHEMA_DEPTH + " levels deep");
        }
        check(schema, 0, Collections.newSetFromMap(new IdentityHashMap<>()));
        return schema;
    }

    private static void check(Schema schema, int depth, Set<Schema> seen) {
        switch (schema.getType()) {
            case ARRAY -> check(schema.getElementType(), Limits.deeperSchema(depth), seen);
            case MAP -> check(schema.getValueType(), Limits.deeperSchema(depth), seen);
            case UNION -> schema.getTypes().forEach(branch -> check(branch, depth, seen));
            case RECORD -> {
                if (seen.add(schema)) {
                    schema.getFields().forEach(field -> check(field.schema(), Limits.deeperSchema(depth), seen));
                }
            }
            default -> checkDecimal(schema);
        }
    }

    /** Avro ignores a quoted scale such as "2", so the values would be read a hundred times too large. */
    private static void checkDecimal(Schema schema) {
        for (String property : DecimalType.of(schema) == null ? List.<String>of() : List.of("precision", "scale")) {
            Object value = schema.getObjectProp(property);
            if (value != null && !(value instanceof Integer)) {
                throw new BadValueException("not a valid Avro schema: a decimal's " + property
                        + " must be a whole number without quotes, not "
                        + (value == JsonProperties.NULL_VALUE ? "null" : AvroTypes.show(value)));
            }
        }
    }

    private static String reason(String text, RuntimeException e) {
        if (text.isBlank()) {
            return "the text is empty";
        }
        if (e.getCause() instanceof JsonProcessingException notJson) {
            return JsonReader.malformed(notJson).getMessage();
        }
        String reason = String.valueOf(e.getMessage()).replaceAll("\\s+", " ");
        return reason.length() > MAX_REASON_CHARS ? reason.substring(0, MAX_REASON_CHARS) + "..." : reason;
    }
}
