package dev.landfall.input.mapping;

import dev.landfall.base.Warnings;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.Schema;

/** Warns of columns that land as they came, but whose values a producer has changed or a reader will get wrong. */
public record TypeWarnings(TypeOptions types, SourceTypes sourceTypes, TableName table, Warnings warnings) {
    /** @param schema the column's type in the record */
    public void check(Field column, Schema schema) {
        String subject = "The column " + column.name() + " of table " + table;
        checkReaders(column.type(), subject);
        for (Schema branch : schema.isUnion() ? schema.getTypes() : List.of(schema)) {
            String warning = sourceTypes.warning(branch);
            if (warning != null) {
                warnings.once(subject + " " + warning);
            }
        }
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
