package dev.landfall.input.mapping;

import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** What a producer says about its types beyond Avro's and Connect's own names. */
public interface SourceTypes {
    /** The mapping of one of the producer's own types. Null for any other type. */
    @Nullable
    ColumnMapping map(Schema schema, TemporalMappings times);

    /** Whether a record stands for one value, so that its fields are not columns. */
    boolean isScalar(Schema record);

    /** The precision that a decimal has in its database, or 0 if that is unknown. */
    int declaredPrecision(Schema schema);

    /** The length that text or bytes have in their database, or 0 if that is unknown. */
    int declaredLength(Schema schema);

    /** How the producer changes values of this type and how to stop it, to follow a column's name. Null if it does not. */
    @Nullable
    String warning(Schema schema);
}
