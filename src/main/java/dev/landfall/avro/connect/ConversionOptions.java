package dev.landfall.avro.connect;

/**
 * The settings of Confluent's converter that decide how Connect schemas and Avro schemas correspond.
 *
 * @param metaData {@code connect.meta.data}
 * @param enhanced {@code enhanced.avro.schema.support}
 * @param generalized {@code generalized.sum.type.support}
 * @param scrubNames {@code scrub.invalid.names}
 * @param keepNulls {@code ignore.default.for.nullables}
 * @param optionalMapKeys {@code allow.optional.map.keys}
 * @param flattenSingletonUnions {@code flatten.singleton.unions}
 */
public record ConversionOptions(
        boolean metaData,
        boolean enhanced,
        boolean generalized,
        boolean scrubNames,
        boolean keepNulls,
        boolean optionalMapKeys,
        boolean flattenSingletonUnions) {

    public static final ConversionOptions DEFAULT = new ConversionOptions(true, false, false, false, true, false, true);
}
