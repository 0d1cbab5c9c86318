package dev.landfall.stage.schema;

import dev.landfall.base.DeliveryException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.row.RowEncoding;
import dev.landfall.spool.Batch;
import dev.landfall.spool.RowCursor;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Widens a table's inferred columns until they hold every value of a batch exactly. */
public final class SchemaInference {
    private static final long MAX_EXACT_IN_DOUBLE = 1L << 53;
    private static final ColumnType DOUBLE = ColumnType.of(ColumnKind.DOUBLE);
    private static final ColumnType STRING = ColumnType.of(ColumnKind.STRING);
    private static final ColumnType JSON = ColumnType.of(ColumnKind.JSON);

    private static final class InferredColumn {
        /** Null while only nulls were seen. */
        @Nullable
        ColumnType type;

        boolean hasLongBeyondDouble;

        void widenTo(ColumnType seen) {
            ColumnType flat = seen.kind().isNested() ? JSON : seen;
            type = type == null ? flat.required() : commonType(type, flat);
        }
    }

    private final TableName table;
    private final boolean schemasVary;
    private final Map<String, InferredColumn> columns = new LinkedHashMap<>();

    private SchemaInference(TableName table, InferredSchema known) {
        this.table = table;
        this.schemasVary = known.schemasVary();
        addColumns(known.columns());
        known.beyondDouble().forEach(name -> column(name).hasLongBeyondDouble = true);
    }

    /**
     * Null if no row of the batch lands in inferred columns.
     *
     * @param newRows gives the rows that are to land, anew at each call
     */
    public static @Nullable InferredSchema widen(
            InferredSchema stored, Batch batch, SchemaHistory history, Supplier<? extends RowCursor> newRows) {
        boolean beginsToVary = !stored.schemasVary() && VaryingSchemas.showIn(batch, history, newRows);
        InferredSchema known =
                beginsToVary ? new InferredSchema(stored.columns(), stored.beyondDouble(), true) : stored;
        if (batch.slots().stream().map(Batch.Slot::shape).noneMatch(known::covers)) {
            return null;
        }
        SchemaInference inference = new SchemaInference(batch.table(), known);
        if (beginsToVary) {
            history.schemas().forEach(inference::addColumns);
        }
        try (RowCursor rows = newRows.get()) {
            while (rows.next()) {
                if (known.covers(rows.row().shape())) {
                    inference.addRow(rows.row().shape().encoding(), rows.row().columns());
                }
            }
        }
        return inference.result();
    }

    private void addColumns(TableSchema schema) {
        schema.columns().forEach(field -> column(field.name()).widenTo(field.type()));
    }

    /** A null says nothing of its column, whatever type a schema gives it. */
    private void addRow(RowEncoding encoding, BinaryReader row) {
        encoding.forEachValue(row, (index, name, value) -> {
            InferredColumn column = column(name);
            ColumnType type = encoding.readType(index, value);
            if (type == null) {
                return;
            }
            column.widenTo(type);
            if (type.kind() == ColumnKind.INT64) {
                long number = value.readLong();
                column.hasLongBeyondDouble |= number > MAX_EXACT_IN_DOUBLE || number < -MAX_EXACT_IN_DOUBLE;
            }
        });
    }

    private InferredColumn column(String name) {
        InferredColumn column = columns.computeIfAbsent(name, unused -> new InferredColumn());
        if (columns.size() > TableSchema.MAX_COLUMNS) {
            throw new DeliveryException("The records of table " + table + " have more than " + TableSchema.MAX_COLUMNS
                    + " different top-level keys. Land them as one column: use StringConverter without"
                    + " input.parse.json, or nest them with the HoistField transform.");
        }
        return column;
    }

    private static ColumnType commonType(ColumnType known, ColumnType seen) {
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

    private InferredSchema result() {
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
