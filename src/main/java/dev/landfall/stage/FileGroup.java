package dev.landfall.stage;

import dev.landfall.row.RowShape;
import dev.landfall.table.Origin;
import dev.landfall.table.Partition;
import dev.landfall.table.TableSchema;

/**
 * Rows of one batch that share a folder and a schema. They make one file, or several if they pass its limits. The role,
 * the partition and the origin are those of the first row.
 *
 * @param index counts the batch's groups in the order of their first rows, which is also the order of their files
 */
public record FileGroup(
        int index, String folder, TableSchema schema, RowShape.Role role, Partition partition, Origin origin) {}
