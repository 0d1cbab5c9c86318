package dev.landfall.destination.landing;

import dev.landfall.base.Warnings;
import dev.landfall.stage.StagedBatch;
import dev.landfall.stage.WrittenFile;
import dev.landfall.table.Field;
import dev.landfall.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Warns of columns whose names differ only in case. */
record CaseClashes(Warnings warnings) {
    void check(StagedBatch batch) {
        batch.files().stream()
                .map(WrittenFile::columns)
                .distinct()
                .forEach(columns -> checkCase(batch.table(), columns, ""));
    }

    private void checkCase(TableName table, List<Field> fields, String parent) {
        Map<String, String> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
            String path = parent + field.name();
            String twin = seen.putIfAbsent(field.name(), path);
            if (twin != null) {
                warnings.once("Table " + table + " has the columns " + twin + " and " + path
                        + ". Both land, but most engines ignore case and refuse such"
                        + " files. Rename one at its source, or with the ReplaceField transform.");
            }
            if (field.type().kind().isNested()) {
                checkCase(table, field.type().parts(), path + ".");
            }
        }
    }
}
