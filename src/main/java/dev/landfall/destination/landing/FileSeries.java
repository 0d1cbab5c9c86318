package dev.landfall.destination.landing;

import dev.landfall.row.RowShape;
import dev.landfall.table.TableName;

/** A table's two folders. Each has one rising series of file names. */
enum FileSeries {
    /** Plain records, and the full load of a change stream. */
    DATA(""),
    CHANGES(TableName.CHANGES_SUFFIX);

    /** What follows the table's name, in the folder's name and in the .dfm. */
    final String suffix;

    FileSeries(String suffix) {
        this.suffix = suffix;
    }

    static FileSeries of(RowShape.Role role) {
        return role == RowShape.Role.CHANGE ? CHANGES : DATA;
    }

    String folder(TableName table) {
        return table.folder() + suffix;
    }
}
