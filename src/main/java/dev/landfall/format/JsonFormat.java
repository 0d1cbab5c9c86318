package dev.landfall.format;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.JsonPrinter;
import dev.landfall.row.value.Printer;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.util.List;

/** JSON lines: one object for each row. */
public final class JsonFormat extends TextFormat {
    public JsonFormat(Compression compression) {
        super(".json", "application/x-ndjson", 2.5, compression);
    }

    @Override
    Printer begin(List<Field> columns, BinaryWriter out) {
        Printer object = JsonPrinter.of(ColumnType.struct(columns));
        return (row, line) -> {
            object.print(row, line);
            line.writeByte('\n');
        };
    }
}
