package dev.landfall.input.document;

import dev.landfall.input.RecordReader;
import dev.landfall.input.mapping.DecimalMappings;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The fields of an Avro record, or of a bare value. There is one instance for a schema, so identity is equality. */
public final class RecordType {
    final boolean isRecord;
    public final String name;

    /** The name with no namespace. */
    public final String simpleName;

    public final List<String> names;
    public final Schema[] schemas;

    /** Whether this is a branch of a top-level union in which another record has the same field names. */
    public boolean hasLookalike;

    /** What the last plain record of this type was bound to. */
    public RecordReader.@Nullable PlainRoute lastPlainRoute;

    private final Map<String, Integer> indexes = new HashMap<>();
    private final Map<Schema, RecordType> children = new IdentityHashMap<>(2);

    RecordType(Schema schema) {
        isRecord = isRecord(schema);
        name = SchemaProperties.name(schema);
        simpleName = name.substring(name.lastIndexOf('.') + 1);
        names = isRecord
                ? schema.getFields().stream().map(SchemaProperties::fieldName).toList()
                : List.of(Document.BARE_FIELD);
        schemas = isRecord
                ? schema.getFields().stream().map(Schema.Field::schema).toArray(Schema[]::new)
                : new Schema[] {schema};
        names.forEach(field -> indexes.put(field, indexes.size()));
    }

    /** A record with no fields would make a table with no columns, so it lands as a bare value. */
    static boolean isRecord(Schema schema) {
        return schema.getType() == Schema.Type.RECORD
                && !schema.getFields().isEmpty()
                && !DecimalMappings.isVariableScale(schema);
    }

    public int indexOf(String field) {
        return indexes.getOrDefault(field, -1);
    }

    RecordType child(Schema record) {
        return children.computeIfAbsent(record, RecordType::new);
    }

    /** The record that a field holds when it is not null, if it holds one. */
    public @Nullable RecordType declaredChild(String field) {
        int index = indexOf(field);
        if (index < 0) {
            return null;
        }
        List<Schema> choices = schemas[index].isUnion() ? schemas[index].getTypes() : List.of(schemas[index]);
        return choices.stream()
                .filter(RecordType::isRecord)
                .findFirst()
                .map(this::child)
                .orElse(null);
    }
}
