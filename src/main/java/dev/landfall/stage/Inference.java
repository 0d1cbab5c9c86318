package dev.landfall.stage;

import dev.landfall.base.BinaryReader;
import dev.landfall.base.LandingException;
import dev.landfall.row.LooseRows;
import dev.landfall.row.Shape;
import dev.landfall.row.Values;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.Kind;
import dev.landfall.table.Structure;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Widens a table's inferred columns until they hold every value of a batch exactly. */
final class Inference {
    private static final long MAX_EXACT_IN_DOUBLE = 1L << 53;
    private static final ColumnType DOUBLE = ColumnType.of(Kind.DOUBLE);
    private static final ColumnType STRING = ColumnType.of(Kind.STRING);
    private static final ColumnType JSON = ColumnType.of(Kind.JSON);

    private static final class Column {
        /** Null while only nulls were seen. */
        @Nullable
        ColumnType type;

        boolean hasLongBeyondDouble;

        void widenTo(ColumnType seen) {
            ColumnType flat = seen.kind().isNested() ? JSON : seen;
            type = type == null ? flat.required() : widen(type, flat);
        }
    }

    private final TableName table;
    private final boolean schemasVary;
    private final Map<String, Column> columns = new LinkedHashMap<>();

    Inference(TableName table, Inferred known) {
        this.table = table;
        this.schemasVary = known.schemasVary();
        addColumns(known.columns());
        known.beyondDouble().forEach(name -> column(name).hasLongBeyondDouble = true);
    }

    void addColumns(Structure structure) {
        structure.columns().forEach(field -> column(field.name()).widenTo(field.type()));
    }

    /** A null says nothing of its column, whatever type a schema gives it. */
    void add(Shape shape, BinaryReader row) {
        if (shape.form() == Shape.Form.LOOSE) {
            addLoose(row);
            return;
        }
        List<Field> fields = shape.structure().columns();
        for (int i = 0; i < fields.size(); i++) {
            Column column = column(fields.get(i).name());
            ColumnType type = shape.encodedType(i);
            if (!type.nullable() || row.readLong() != 0) {
                readValue(column, type.required(), row);
                column.widenTo(type);
            }
        }
    }

    private void addLoose(BinaryReader row) {
        for (int count = row.readInt(); count > 0; count--) {
            Column column = column(row.readString());
            LooseRows.Tag tag = LooseRows.readTag(row);
            if (tag != LooseRows.Tag.NULL) {
                readValue(column, tag.type(), row);
                column.widenTo(tag == LooseRows.Tag.DOUBLE_TEXT ? DOUBLE : tag.type());
            }
        }
    }

    private static void readValue(Column column, ColumnType type, BinaryReader row) {
        if (type.kind() == Kind.INT64) {
            long value = row.readLong();
            column.hasLongBeyondDouble |= value > MAX_EXACT_IN_DOUBLE || value < -MAX_EXACT_IN_DOUBLE;
        } else {
            Values.skip(type, row);
        }
    }

    private Column column(String name) {
        Column column = columns.computeIfAbsent(name, unused -> new Column());
        if (columns.size() > Structure.MAX_COLUMNS) {
            throw new LandingException("The records of table " + table + " have more than " + Structure.MAX_COLUMNS
                    + " different top-level keys. Land them as one column: use StringConverter without"
                    + " input.parse.json, or nest them with the HoistField transform.");
        }
        return column;
    }

    private static ColumnType widen(ColumnType known, ColumnType seen) {
        if (known.kind() == seen.kind() && known.size() == seen.size() && known.scale() == seen.scale()) {
            return known;
        }
        if (known.kind().isInteger() && seen.kind().isInteger()) {
            return known.kind().compareTo(seen.kind()) > 0 ? known : seen.required();
        }
        if (known.kind() == Kind.BYTES && seen.kind() == Kind.BYTES) {
            return ColumnType.of(Kind.BYTES);
        }
        return isNumber(known.kind()) && isNumber(seen.kind()) ? DOUBLE : STRING;
    }

    private static boolean isNumber(Kind kind) {
        return kind.isInteger() || kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    Inferred result() {
        List<Field> fields = new ArrayList<>();
        Set<String> beyondDouble = new HashSet<>();
        columns.forEach((name, column) -> {
            if (column.type != null) {
                ColumnType type =
                        column.type.kind() == Kind.DOUBLE && column.hasLongBeyondDouble ? STRING : column.type;
                fields.add(new Field(name, type.orNull()));
                if (type.kind() == Kind.INT64 && column.hasLongBeyondDouble) {
                    beyondDouble.add(name);
                }
            }
        });
        return new Inferred(new Structure(fields, List.of()), beyondDouble, schemasVary);
    }
}
