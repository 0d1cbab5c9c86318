package dev.landfall.stage.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.row.RowShape;
import dev.landfall.table.TableSchema;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A table's columns as they were inferred from its values so far.
 *
 * @param beyondDouble the integer columns that have held a value beyond 2^53, so that they must widen to text and
 *     not to doubles
 * @param schemasVary see {@link VaryingSchemas}
 * @param hasExtra whether {@link #EXTRA_COLUMN} is in use. Until then it is a name like any other
 */
public record InferredSchema(TableSchema columns, Set<String> beyondDouble, boolean schemasVary, boolean hasExtra) {
    public static final InferredSchema NOTHING = new InferredSchema(TableSchema.EMPTY, Set.of(), false, false);

    /** The column that holds, as one JSON object, the keys for which a table has no more room. */
    public static final String EXTRA_COLUMN = "landfall__extra";

    private static final String BEYOND_DOUBLE = "beyondDouble";
    private static final String SCHEMAS_VARY = "schemasVary";
    private static final String HAS_EXTRA = "hasExtra";

    public static InferredSchema fromJson(JsonNode json) {
        Set<String> beyondDouble =
                json.path(BEYOND_DOUBLE).valueStream().map(JsonNode::asText).collect(Collectors.toSet());
        return new InferredSchema(
                TableSchema.fromJson(json),
                beyondDouble,
                json.path(SCHEMAS_VARY).asBoolean(),
                json.path(HAS_EXTRA).asBoolean());
    }

    public void writeTo(ObjectNode json) {
        json.setAll(columns.toJson());
        new TreeSet<>(beyondDouble).forEach(json.putArray(BEYOND_DOUBLE)::add);
        json.put(SCHEMAS_VARY, schemasVary);
        if (hasExtra) {
            json.put(HAS_EXTRA, true);
        }
    }

    /** Whether rows of this shape land in the inferred columns. */
    boolean covers(RowShape shape) {
        return shape.encoding().infersColumns() || (schemasVary && VaryingSchemas.isPossibleFor(shape));
    }
}
