package dev.landfall.destination.landing;

import dev.landfall.table.Field;
import dev.landfall.table.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns, once for each pair, of a table's columns whose names differ only in case. */
public final class CaseClashes {
    private static final Logger LOG = LoggerFactory.getLogger(CaseClashes.class);

    private final TableName table;
    private final Set<String> reported = new HashSet<>();

    public CaseClashes(TableName table) {
        this.table = table;
    }

    public void check(List<Field> columns) {
        check(columns, "");
    }

    private void check(List<Field> fields, String parent) {
        Map<String, String> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
            String path = parent + field.name();
            String twin = seen.putIfAbsent(field.name(), path);
            if (twin != null && reported.add(path)) {
                LOG.warn(
                        "Table {} has the columns {} and {}. Both land, but most engines ignore case and refuse such"
                                + " files. Rename one at its source, or with the ReplaceField transform.",
                        table,
                        twin,
                        path);
            }
            if (field.type().kind().isNested()) {
                check(field.type().parts(), path + ".");
            }
        }
    }
}
