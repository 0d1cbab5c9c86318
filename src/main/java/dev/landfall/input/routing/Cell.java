package dev.landfall.input.routing;

import dev.landfall.base.BadValueException;
import dev.landfall.base.BinaryReader;
import dev.landfall.base.BinaryWriter;
import dev.landfall.input.document.JsonParsing;
import dev.landfall.row.LooseRows;
import dev.landfall.row.LooseValues;
import dev.landfall.row.RowImage;
import dev.landfall.row.ValueText;
import dev.landfall.row.Values;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.Kind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One value of a row that is not null, to be read once. */
record Cell(ColumnType type, BinaryReader value) {

    /**
     * Finds a column, or with dots a field within one. Null if the value or anything on the way to it is null.
     *
     * @param mayLack whether a column that the row lacks counts as null, not as a fault
     */
    static @Nullable Cell find(RowImage row, String path, boolean mayLack) {
        int end = path.length();
        int column = row.indexOf(path, 0);
        while (column < 0 && (end = path.lastIndexOf('.', end - 1)) > 0) {
            column = row.indexOf(path.substring(0, end), 0);
        }
        if (column < 0) {
            return missing(mayLack);
        }
        BinaryReader value = row.value(column);
        Cell cell = value == null ? null : new Cell(row.field(column).type(), value);
        if (end < path.length()) {
            for (String name : path.substring(end + 1).split("\\.")) {
                cell = cell == null ? null : cell.branch().part(name, mayLack);
            }
        }
        return cell == null ? null : cell.branch();
    }

    private Cell branch() {
        return type.kind() == Kind.UNION ? new Cell(type.part(value.readInt()), value) : this;
    }

    private @Nullable Cell part(String name, boolean mayLack) {
        if (type.kind() == Kind.JSON || type.kind() == Kind.MAP) {
            return JsonParsing.parse(text()) instanceof Map<?, ?> object ? loose(object.get(name)) : null;
        }
        if (type.kind() == Kind.STRUCT) {
            for (Field field : type.parts()) {
                if (field.name().equals(name)) {
                    return field.type().nullable() && value.readLong() == 0 ? null : new Cell(field.type(), value);
                }
                Values.skip(field.type(), value);
            }
        }
        return missing(mayLack);
    }

    private static @Nullable Cell loose(@Nullable Object value) {
        BinaryWriter bytes = new BinaryWriter();
        LooseValues.write(value, bytes);
        BinaryReader in = new BinaryReader().reset(bytes.array(), 0, bytes.size());
        LooseRows.Tag tag = LooseRows.readTag(in);
        return tag == LooseRows.Tag.NULL ? null : new Cell(tag.type(), in);
    }

    private static @Nullable Cell missing(boolean mayLack) {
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
