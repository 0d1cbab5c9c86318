package dev.landfall.commit;

import dev.landfall.avro.BinaryReader;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.Kind;
import dev.landfall.table.LooseRows;
import dev.landfall.table.Structure;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Widens a table's inferred columns until they hold every value of a batch exactly. */
final class Inference {
    private static final long MAX_EXACT_IN_DOUBLE = 1L << 53;

    private static final class Column {
        /** Null while only nulls were seen. */
        @Nullable
        Kind kind;

        boolean hasLongBeyondDouble;
    }

    private final TableName table;
    private final Map<String, Column> columns = new LinkedHashMap<>();

    Inference(TableName table, Structure known) {
        this.table = table;
        known.columns()
                .forEach(field -> column(field.name()).kind = field.type().kind());
    }

    void add(BinaryReader row) {
        for (int count = row.readInt(); count > 0; count--) {
            Column column = column(row.readString());
            LooseRows.Tag tag = LooseRows.readTag(row);
            if (tag == LooseRows.Tag.LONG) {
                long value = row.readLong();
                column.hasLongBeyondDouble |= value > MAX_EXACT_IN_DOUBLE || value < -MAX_EXACT_IN_DOUBLE;
            } else {
                LooseRows.skipValue(tag, row);
            }
            if (tag != LooseRows.Tag.NULL) {
                Kind kind = tag == LooseRows.Tag.DOUBLE_TEXT
                        ? Kind.DOUBLE
                        : tag.type().kind();
                column.kind = column.kind == null ? kind : widen(column.kind, kind);
            }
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

    private static Kind widen(Kind known, Kind seen) {
        boolean numbers = (known == Kind.INT64 || known == Kind.DOUBLE) && (seen == Kind.INT64 || seen == Kind.DOUBLE);
        return known == seen ? known : numbers ? Kind.DOUBLE : Kind.STRING;
    }

    Structure result() {
        List<Field> fields = new ArrayList<>();
        columns.forEach((name, column) -> {
            if (column.kind != null) {
                Kind kind = column.kind == Kind.DOUBLE && column.hasLongBeyondDouble ? Kind.STRING : column.kind;
                fields.add(new Field(name, ColumnType.of(kind).orNull()));
            }
        });
        return new Structure(fields, List.of());
    }
}
