package dev.landfall.cli.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The little that is kept of one file once it is checked.
 *
 * @param dataKey the data file's path, or that of a .dfm which names none
 * @param lineage null unless its .dfm has Landfall's extensions
 */
record CheckedFile(
        String dataKey, long rows, long bytes, @Nullable Lineage lineage, List<TableReport.Fault> faults) {

    record Lineage(String batch, @Nullable String previous, List<Offsets> offsets) {}

    /** @param stream the connector, generation, topic and partition, in words */
    record Offsets(String stream, long first, long last) {}

    String name() {
        return dataKey.substring(dataKey.lastIndexOf('/') + 1);
    }

    /** The folder above any partition folders: empty, or ending in a slash. */
    String tableFolder() {
        return dataKey.substring(0, dataKey.lastIndexOf('/') + 1).replaceFirst("(^|(?<=/))([^/]*=[^/]*/)+$", "");
    }
}
