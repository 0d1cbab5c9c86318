package dev.landfall.cli.verify;

import dev.landfall.destination.landing.Dfm;
import dev.landfall.destination.landing.Dfm.DfmOffsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The little that is kept of one file once it is checked.
 *
 * @param dataKey the data file's path, or that of a .dfm which names none
 * @param lineage null unless its .dfm has Landfall's extensions
 * @param arrangement null unless it has a .dfm
 */
record CheckedFile(
        String dataKey,
        long rows,
        long bytes,
        @Nullable Lineage lineage,
        @Nullable Arrangement arrangement,
        List<TableReport.FileFault> faults) {

    /** Where the file's rows came from, and which file came before it. */
    record Lineage(String batch, @Nullable String previous, List<DfmOffsets> sources) {}

    /**
     * The settings that put the file where it is.
     *
     * @param partitionBy null unless its .dfm says
     */
    record Arrangement(String layout, @Nullable String partitionBy) {}

    String name() {
        return dataKey.substring(dataKey.lastIndexOf('/') + 1);
    }

    boolean isInLoadFolder() {
        return !Dfm.loadFolder(dataKey).isEmpty();
    }

    /** What rises from each file of a series to the next. */
    String nameInSeries() {
        return Dfm.loadFolder(dataKey) + name();
    }
}
