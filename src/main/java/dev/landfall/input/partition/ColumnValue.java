package dev.landfall.input.partition;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.json.JsonReader;
import dev.landfall.row.Row;
import dev.landfall.row.SchemalessRow;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value of a row that is not null, found by its path in {@code partition.by}. It can be read once. */
record ColumnValue(ColumnType type, BinaryReader value) {

    /**
     * Finds a column, or with dots a field within one. Null if the value or anything on the way to it is null.
     *
     * @param mayLack whether a column that the row lacks counts as null, not as a fault
     */
    static @Nullable ColumnValue find(Row row, String path, boolean mayLack) {
        int end = path.length();
        int column = row.indexOf(path);
        while (column < 0 && (end = path.lastIndexOf('.', end - 1)) > 0) {
            column = row.indexOf(path.substring(0, end));
        }
        if (column < 0) {
            return missing(mayLack);
        }
        BinaryReader value = row.value(column);
        ColumnValue found =
                value == null ? null : new ColumnValue(row.field(column).type(), value);
        if (end < path.length()) {
            for (String name : path.substring(end + 1).split("\\.")) {
                found = found == null ? null : found.branch().part(name, mayLack);
            }
        }
        return found == null ? null : found.branch();
    }

    private ColumnValue branch() {
        return type.kind() == ColumnKind.UNION ? new ColumnValue(type.part(value.readInt()), value) : this;
    }

    private @Nullable ColumnValue part(String name, boolean mayLack) {
        if (type.kind() == ColumnKind.JSON || type.kind() == ColumnKind.MAP) {
            return JsonReader.parseRecord(text()) instanceof Map<?, ?> object ? ofJson(object.get(name)) : null;
        }
        if (type.kind() == ColumnKind.STRUCT) {
            for (Field field : type.parts()) {
                if (field.name().equals(name)) {
                    return field.type().nullable() && value.readLong() == 0
                            ? null
                            : new ColumnValue(field.type(), value);
                }
                EncodedValues.skip(field.type(), value);
            }
        }
        return missing(mayLack);
    }

    private static @Nullable ColumnValue ofJson(@Nullable Object value) {
        SchemalessRow row = new SchemalessRow();
        row.add("", value);
        BinaryReader encoded = row.value(0);
        return encoded == null ? null : new ColumnValue(row.field(0).type(), encoded);
    }

    private static @Nullable ColumnValue missing(boolean mayLack) {
        if (!mayLack) {
            throw new BadValueException("partition.by names this column, but the record has none; correct the"
                    + " setting, or land this topic with another connector");
        }
        return null;
    }

    String text() {
        return ValueText.string(type, value);
    }
}
