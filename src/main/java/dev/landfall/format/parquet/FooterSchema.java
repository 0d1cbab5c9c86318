package dev.landfall.format.parquet;

import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** The Avro schema in a Parquet footer, by which Avro readers see logical types and maps with any key. */
final class FooterSchema {
    private static final Pattern AVRO_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private int records;

    private FooterSchema() {}

    /** The footer's entries: none if a name is not legal in Avro. */
    static Map<String, String> of(List<Field> columns) {
        return hasLegalNames(columns)
                ? Map.of(
                        "parquet.avro.schema",
                        new FooterSchema().record(columns, false).toString())
                : Map.of();
    }

    private static boolean hasLegalNames(List<Field> fields) {
        return fields.stream()
                .allMatch(field -> AVRO_NAME.matcher(field.name()).matches()
                        && hasLegalNames(field.type().parts()));
    }

    private Schema record(List<Field> parts, boolean allOptional) {
        String name = records++ == 0 ? "Row" : "Part" + records;
        List<Schema.Field> fields = new ArrayList<>();
        for (Field part : parts) {
            Schema present = present(part.type());
            fields.add(
                    allOptional || part.type().nullable()
                            ? new Schema.Field(part.name(), orNull(present), null, Schema.Field.NULL_DEFAULT_VALUE)
                            : new Schema.Field(part.name(), present));
        }
        return Schema.createRecord(name, null, "landfall", false, fields);
    }

    private Schema schema(ColumnType type) {
        return type.nullable() ? orNull(present(type)) : present(type);
    }

    private static Schema orNull(Schema schema) {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), schema);
    }

    private Schema present(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case INT8, INT16, INT32 -> Schema.create(Schema.Type.INT);
            // Avro has no time of day in nanoseconds.
            case INT64, TIME_NANOS -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case DECIMAL ->
                LogicalTypes.decimal(type.size(), type.scale()).addToSchema(Schema.create(Schema.Type.BYTES));
            case STRING, JSON -> Schema.create(Schema.Type.STRING);
            case BYTES -> Schema.create(Schema.Type.BYTES);
            case DATE -> logical(Schema.Type.INT, "date");
            case TIME_MICROS -> logical(Schema.Type.LONG, "time-micros");
            case TIMESTAMP_MICROS -> logical(Schema.Type.LONG, "timestamp-micros");
            case TIMESTAMP_NANOS -> logical(Schema.Type.LONG, "timestamp-nanos");
            case LOCAL_TIMESTAMP_MICROS -> logical(Schema.Type.LONG, "local-timestamp-micros");
            case LOCAL_TIMESTAMP_NANOS -> logical(Schema.Type.LONG, "local-timestamp-nanos");
            case STRUCT -> record(type.parts(), false);
            case UNION -> record(type.parts(), true);
            case LIST -> Schema.createArray(schema(type.part(0)));
            case MAP ->
                type.part(0).kind() == ColumnKind.STRING
                        ? Schema.createMap(schema(type.part(1)))
                        : Schema.createArray(record(type.parts(), false));
        };
    }

    private static Schema logical(Schema.Type type, String name) {
        Schema schema = Schema.create(type);
        schema.addProp("logicalType", name);
        return schema;
    }
}
