package dev.landfall.format;

import dev.landfall.avro.BinaryWriter;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.FileFormat;
import dev.landfall.table.JsonText;
import dev.landfall.table.Printer;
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
                Printer object = JsonText.of(ColumnType.struct(columns));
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
