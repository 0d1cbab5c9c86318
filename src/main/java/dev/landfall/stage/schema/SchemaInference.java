package dev.landfall.stage.schema;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.row.RowEncoding;
import dev.landfall.spool.Batch;
import dev.landfall.spool.RowCursor;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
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
    /** Of all the columns' names together. They are in memory for each batch, and in each file. */
    private static final int MAX_NAME_CHARS = 2_000_000;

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

    private final boolean schemasVary;
    private final int maxColumns;

    /** A key that has only been null is here to keep its place, for as long as there is room. */
    private final Map<String, InferredColumn> columns = new LinkedHashMap<>();

    private int typedColumns;
    private long nameChars;
    private long nullNameChars;
    private boolean hasExtra;

    private SchemaInference(InferredSchema known, int maxColumns) {
        this.schemasVary = known.schemasVary();
        this.maxColumns = maxColumns;
        this.hasExtra = known.hasExtra();
        known.columns().columns().forEach(field -> widen(field.name(), field.type(), true));
        known.beyondDouble().forEach(name -> column(name).hasLongBeyondDouble = true);
    }

    /**
     * Null if no row of the batch lands in inferred columns.
     *
     * @param maxColumns past these, further keys share one column
     * @param newRows gives the rows that are to land, anew at each call
     */
    public static @Nullable InferredSchema widen(
            InferredSchema stored,
            Batch batch,
            SchemaHistory history,
            int maxColumns,
            Supplier<? extends RowCursor> newRows) {
        boolean beginsToVary = !stored.schemasVary() && VaryingSchemas.showIn(batch, history, newRows);
        InferredSchema known = beginsToVary
                ? new InferredSchema(stored.columns(), stored.beyondDouble(), true, stored.hasExtra())
                : stored;
        if (batch.slots().stream().map(Batch.Slot::shape).noneMatch(known::covers)) {
            return null;
        }
        SchemaInference inference = new SchemaInference(known, maxColumns);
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
        schema.columns()
                .forEach(field -> widen(field.name(), field.type(), schema.key().contains(field.name())));
    }

    /** A null says nothing of its column, whatever type a schema gives it. */
    private void addRow(RowEncoding encoding, BinaryReader row) {
        List<String> key = encoding.schema().key();
        encoding.forEachValue(row, (index, name, value) -> {
            ColumnType type = encoding.readType(index, value);
            if (type == null) {
                keepPlace(name);
                return;
            }
            InferredColumn column = widen(name, type, key.contains(name));
            if (column != null && type.kind() == ColumnKind.INT64) {
                long number = value.readLong();
                column.hasLongBeyondDouble |= number > MAX_EXACT_IN_DOUBLE || number < -MAX_EXACT_IN_DOUBLE;
            }
        });
    }

    private void keepPlace(String name) {
        if (columns.size() < TableSchema.MAX_COLUMNS && nullNameChars < MAX_NAME_CHARS && !columns.containsKey(name)) {
            nullNameChars += name.length();
            column(name);
        }
    }

    /**
     * Gives the key's column, or null if the key lands in the extra one.
     *
     * @param needsColumn true for a column that the table has, and for one of its key
     */
    private @Nullable InferredColumn widen(String name, ColumnType seen, boolean needsColumn) {
        if (hasExtra && !needsColumn && name.equals(InferredSchema.EXTRA_COLUMN)) {
            return null;
        }
        InferredColumn column = columns.get(name);
        if (column == null || column.type == null) {
            if (!needsColumn && (typedColumns >= maxColumns || nameChars + name.length() > MAX_NAME_CHARS)) {
                hasExtra = true;
                return null;
            }
            typedColumns += hasExtra && name.equals(InferredSchema.EXTRA_COLUMN) ? 0 : 1;
            nameChars += name.length();
            column = column(name);
        }
        column.widenTo(seen);
        return column;
    }

    private InferredColumn column(String name) {
        return columns.computeIfAbsent(name, unused -> new InferredColumn());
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
        if (hasExtra) {
            column(InferredSchema.EXTRA_COLUMN).widenTo(JSON);
        }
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
        return new InferredSchema(new TableSchema(fields, List.of()), beyondDouble, schemasVary, hasExtra);
    }
}
