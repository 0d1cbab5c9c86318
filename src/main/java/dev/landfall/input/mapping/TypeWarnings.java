package dev.landfall.input.mapping;

import dev.landfall.base.Warnings;
import dev.landfall.input.document.SchemaProperties;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Warns of a table's columns that land as they came, but that a source or a reader gets wrong unless the user acts. */
public record TypeWarnings(TypeOptions types, TableName table, Warnings warnings) {
    /** @param schema the column's type in the record */
    public void check(Field column, Schema schema) {
        String subject = "The column " + column.name() + " of table " + table;
        checkReaders(column.type(), subject);
        for (Schema branch : schema.isUnion() ? schema.getTypes() : List.of(schema)) {
            String fix = debeziumFix(branch);
            if (fix != null) {
                warnings.once(
                        subject + " is " + SchemaProperties.sourceType(branch) + " at its source, and " + fix + ".");
            }
        }
    }

    private static @Nullable String debeziumFix(Schema schema) {
        String source = SchemaProperties.sourceType(schema);
        if (schema.getType() == Schema.Type.LONG && source.matches("(BIGINT|INT8).* UNSIGNED.*|SERIAL")) {
            return "Debezium sends its values from 2^63 up as negative numbers. Set Debezium's"
                    + " bigint.unsigned.handling.mode=precise";
        }
        if (schema.getType() == Schema.Type.DOUBLE && source.matches("(DECIMAL|NUMERIC|NUMBER|(SMALL)?MONEY)( .*)?")) {
            return "Debezium rounds it to a double. Set Debezium's decimal.handling.mode=precise";
        }
        boolean millis = SchemaProperties.logicalType(schema).matches("time(stamp)?-millis");
        if (millis
                && source.contains("TIME")
                && Objects.requireNonNullElse(SchemaProperties.declaredDigits(schema), 0) > 3) {
            return "Debezium cuts it to milliseconds. Remove Debezium's time.precision.mode=connect";
        }
        return null;
    }

    private void checkReaders(ColumnType type, String subject) {
        if (types.parquet() && type.kind().isNanos()) {
            warnings.once(
                    "types.nanos",
                    () -> subject + " has nanoseconds, so Spark refuses the whole table. If Spark is to"
                            + " read it, set types.nanos=micros or text.");
        }
        if (types.parquet() && type.kind().isTimeOfDay()) {
            warnings.once(
                    "types.time",
                    () -> subject + " is a TIME, so Spark refuses the whole table. If Spark is to read"
                            + " it, set types.time=text.");
        }
        if (type.isPositionalUnion() && hasLookalikes(type.parts())) {
            warnings.once(subject + " has a union whose branches look alike, so a reader cannot tell which one a value"
                    + " is. Set types.unions=named.");
        }
        type.parts().forEach(part -> checkReaders(part.type(), subject));
    }

    private static boolean hasLookalikes(List<Field> branches) {
        Set<Object> looks = new HashSet<>();
        boolean anyObject = false;
        int objects = 0;
        for (Field branch : branches) {
            ColumnKind kind = branch.type().kind();
            anyObject |= kind == ColumnKind.MAP || kind == ColumnKind.JSON;
            objects += kind == ColumnKind.MAP || kind == ColumnKind.JSON || kind == ColumnKind.STRUCT ? 1 : 0;
            if (!looks.add(lookInJson(branch.type()))) {
                return true;
            }
        }
        return anyObject && objects > 1;
    }

    private static Object lookInJson(ColumnType type) {
        return switch (type.kind()) {
            case INT8, INT16, INT32, INT64, FLOAT, DOUBLE, DECIMAL -> "number";
            case STRUCT -> type.parts().stream().map(Field::name).collect(Collectors.toSet());
            case BOOLEAN, LIST, MAP, JSON -> type.kind();
            default -> "text";
        };
    }
}
