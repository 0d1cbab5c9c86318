package dev.landfall.format;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.format.parquet.ParquetFormat;
import dev.landfall.row.value.JsonPrinter;
import dev.landfall.row.value.Printer;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.util.List;
import java.util.Map;

/** The three formats of data files. */
public final class Formats {
    private Formats() {}

    public static FileFormat parquet(Compression compression) {
        return new ParquetFormat(compression);
    }

    public static FileFormat csv(CsvOptions options, Compression compression) {
        return new CsvFormat(options, compression);
    }

    public static FileFormat json(Compression compression) {
        return new TextFormat(".json", "application/x-ndjson", 2.5, compression) {
            @Override
            Printer begin(List<Field> columns, BinaryWriter out) {
                Printer object = JsonPrinter.of(ColumnType.struct(columns));
                return (row, line) -> {
                    object.print(row, line);
                    line.writeByte('\n');
                };
            }

            @Override
            public Map<String, Object> dfmFormatInfo() {
                return Map.of("format", "json");
            }
        };
    }
}
