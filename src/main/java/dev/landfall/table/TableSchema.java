package dev.landfall.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's columns and primary key. Immutable. */
public final class TableSchema {
    /** The most columns a table may have, nested ones counted. */
    public static final int MAX_COLUMNS = 10_000;

    public static final TableSchema EMPTY = new TableSchema(List.of(), List.of());

    private final List<Field> columns;
    private final List<String> key;
    private final int hash;

    public TableSchema(List<Field> columns, List<String> key) {
        this.columns = List.copyOf(columns);
        this.key = List.copyOf(key);
        this.hash = 31 * this.columns.hashCode() + this.key.hashCode();
    }

    public List<Field> columns() {
        return columns;
    }

    /** Nested columns count too. */
    public int columnCount() {
        return count(columns);
    }

    private static int count(List<Field> fields) {
        int count = fields.size();
        for (Field field : fields) {
            count += count(field.type().parts());
        }
        return count;
    }

    /** The names of the key's columns, in key order. */
    public List<String> key() {
        return key;
    }

    /**
     * These columns with the given key. If a column of the key is missing, the result has no key, since part of a key
     * does not identify a row. {@code kafka__topic} is never missing: it lands whenever a key names it.
     */
    public TableSchema withKey(List<String> names) {
        return new TableSchema(
                columns,
                names.stream().allMatch(name -> indexOf(name) >= 0 || name.equals(KafkaColumn.TOPIC_NAME))
                        ? names
                        : List.of());
    }

    /** The index of the column with exactly this name, or -1. */
    public int indexOf(String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }

    public ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        write(columns, json.putArray("columns"));
        key.forEach(json.putArray("key")::add);
        return json;
    }

    /** @throws IllegalArgumentException if {@code json} is not what {@link #toJson} writes */
    public static TableSchema fromJson(JsonNode json) {
        List<String> key = new ArrayList<>();
        json.required("key").forEach(name -> key.add(name.asText()));
        return new TableSchema(read(json.required("columns")), key);
    }

    private static void write(List<Field> fields, ArrayNode into) {
        for (Field field : fields) {
            ColumnType type = field.type();
            ObjectNode json = into.addObject()
                    .put("name", field.name())
                    .put("kind", type.kind().name());
            if (type.nullable()) {
                json.put("nullable", true);
            }
            if (type.size() != 0) {
                json.put("size", type.size()).put("scale", type.scale());
            }
            if (!type.parts().isEmpty()) {
                write(type.parts(), json.putArray("parts"));
            }
        }
    }

    private static List<Field> read(JsonNode fields) {
        List<Field> result = new ArrayList<>();
        for (JsonNode json : fields) {
            ColumnType type = new ColumnType(
                    ColumnKind.valueOf(json.required("kind").asText()),
                    json.path("nullable").asBoolean(),
                    json.path("size").asInt(),
                    json.path("scale").asInt(),
                    read(json.path("parts")));
            result.add(new Field(json.required("name").asText(), type));
        }
        return List.copyOf(result);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof TableSchema that
                        && hash == that.hash
                        && columns.equals(that.columns)
                        && key.equals(that.key));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return toJson().toString();
    }
}
