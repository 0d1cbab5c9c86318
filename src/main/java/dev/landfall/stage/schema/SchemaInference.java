package dev.landfall.stage.schema;

import dev.landfall.base.DeliveryException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.row.RowShape;
import dev.landfall.row.SchemalessEncoding;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.TableName;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Widens a table's inferred columns until they hold every value of a batch exactly. */
public final class SchemaInference {
    private static final long MAX_EXACT_IN_DOUBLE = 1L << 53;
    private static final ColumnType DOUBLE = ColumnType.of(ColumnKind.DOUBLE);
    private static final ColumnType STRING = ColumnType.of(ColumnKind.STRING);
    private static final ColumnType JSON = ColumnType.of(ColumnKind.JSON);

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

    public SchemaInference(TableName table, InferredSchema known) {
        this.table = table;
        this.schemasVary = known.schemasVary();
        addColumns(known.columns());
        known.beyondDouble().forEach(name -> column(name).hasLongBeyondDouble = true);
    }

    public void addColumns(TableSchema structure) {
        structure.columns().forEach(field -> column(field.name()).widenTo(field.type()));
    }

    /** A null says nothing of its column, whatever type a schema gives it. */
    public void add(RowShape shape, BinaryReader row) {
        if (shape.form() == RowShape.Form.LOOSE) {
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
            SchemalessEncoding.Tag tag = SchemalessEncoding.readTag(row);
            if (tag != SchemalessEncoding.Tag.NULL) {
                readValue(column, tag.type(), row);
                column.widenTo(tag == SchemalessEncoding.Tag.DOUBLE_TEXT ? DOUBLE : tag.type());
            }
        }
    }

    private static void readValue(Column column, ColumnType type, BinaryReader row) {
        if (type.kind() == ColumnKind.INT64) {
            long value = row.readLong();
            column.hasLongBeyondDouble |= value > MAX_EXACT_IN_DOUBLE || value < -MAX_EXACT_IN_DOUBLE;
        } else {
            EncodedValues.skip(type, row);
        }
    }

    private Column column(String name) {
        Column column = columns.computeIfAbsent(name, unused -> new Column());
        if (columns.size() > TableSchema.MAX_COLUMNS) {
            throw new DeliveryException("The records of table " + table + " have more than " + TableSchema.MAX_COLUMNS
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
        if (known.kind() == ColumnKind.BYTES && seen.kind() == ColumnKind.BYTES) {
            return ColumnType.of(ColumnKind.BYTES);
        }
        return isNumber(known.kind()) && isNumber(seen.kind()) ? DOUBLE : STRING;
    }

    private static boolean isNumber(ColumnKind kind) {
        return kind.isInteger() || kind == ColumnKind.FLOAT || kind == ColumnKind.DOUBLE;
    }

    public InferredSchema result() {
        List<Field> fields = new ArrayList<>();
        Set<String> beyondDouble = new HashSet<>();
        columns.forEach((name, column) -> {
            if (column.type != null) {
                ColumnType type =
                        column.type.kind() == ColumnKind.DOUBLE && column.hasLongBeyondDouble ? STRING : column.type;
                fields.add(new Field(name, type.orNull()));
                if (type.kind() == ColumnKind.INT64 && column.hasLongBeyondDouble) {
                    beyondDouble.add(name);
                }
            }
        });
        return new InferredSchema(new TableSchema(fields, List.of()), beyondDouble, schemasVary);
    }
}
