package dev.landfall.avro;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Parses schemas within the {@link Limits}. Both methods throw {@link BadValueException}. */
public final class SchemaText {
    private static final int MAX_REASON_CHARS = 300;

    private SchemaText() {}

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
            references.forEach(parser::parse);
            schema = parser.parse(text);
        } catch (RuntimeException e) {
            String unknown = references.isEmpty() ? UnknownType.in(text) : null;
            if (unknown != null) {
                throw new BadValueException("not a valid Avro schema: " + BadValueException.quote(unknown)
                        + " is neither an Avro type nor a name that the schema defines");
            }
            Throwable cause = e.getCause() == null ? e : e.getCause();
            String reason =
                    String.valueOf(cause.getMessage()).replaceAll("\\s+", " ").replaceAll("Source: [^;]*; ", "");
            throw new BadValueException("not a valid Avro schema: "
                    + (reason.length() > MAX_REASON_CHARS ? reason.substring(0, MAX_REASON_CHARS) + "..." : reason));
        } catch (StackOverflowError e) {
            // Avro's parser follows chains of names by recursion, and has no limit to set.
            throw new BadValueException("the schema is nested more than " + Limits.SCHEMA_DEPTH + " levels deep");
        }
        checkDepth(schema, 0, Collections.newSetFromMap(new IdentityHashMap<>()));
        return schema;
    }

    private static void checkDepth(Schema schema, int depth, Set<Schema> seen) {
        switch (schema.getType()) {
            case ARRAY -> checkDepth(schema.getElementType(), Limits.deeperSchema(depth), seen);
            case MAP -> checkDepth(schema.getValueType(), Limits.deeperSchema(depth), seen);
            case UNION -> schema.getTypes().forEach(branch -> checkDepth(branch, depth, seen));
            case RECORD -> {
                if (seen.add(schema)) {
                    schema.getFields().forEach(field -> checkDepth(field.schema(), Limits.deeperSchema(depth), seen));
                }
            }
            default -> {}
        }
    }
}
