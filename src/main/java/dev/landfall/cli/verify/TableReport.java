package dev.landfall.cli.verify;

import java.util.List;

/** What {@code verify} found in a table's two folders. The components are the keys of its JSON. */
public record TableReport(String table, long files, long rows, long bytes, List<FileFault> faults) {

    /** @param file its path from the target */
    public record FileFault(String file, String problem) {}
}
