package dev.landfall.avro.connect;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * How an undecoded Avro body travels through Connect: as BYTES, with its Avro schema in a parameter. The body is as it
 * was on the wire, so a top-level {@code bytes} has no length. Only strings cross, since the converter and the sink may
 * come from different class loaders.
 */
public final class RawAvro {
    private static final String NAME = "dev.landfall.Avro";
    private static final String SCHEMA_PARAMETER = "landfall.avro.schema";

    private RawAvro() {}

    public static Schema connectSchema(org.apache.avro.Schema avro) {
        return SchemaBuilder.bytes()
                .optional()
                .name(NAME)
                .parameter(SCHEMA_PARAMETER, avro.toString())
                .build();
    }

    /** The text of the body's Avro schema, or null if {@code schema} describes ordinary Connect data. */
    public static @Nullable String avroSchemaText(Schema schema) {
        return NAME.equals(schema.name()) && schema.parameters() != null
                ? schema.parameters().get(SCHEMA_PARAMETER)
                : null;
    }
}
