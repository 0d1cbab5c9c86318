package dev.landfall.stage;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.row.RowShape;
import dev.landfall.stage.schema.FittedRow;
import dev.landfall.table.Field;
import dev.landfall.table.Partition;
import java.util.List;

/** How a destination wants one table's rows divided among files, and which columns those have. */
public interface FilePlan {
    /** The columns of one group's files. Used by one thread. */
    interface RowLayout {
        List<Field> columns();

        /**
         * The row as the Avro binary of {@link #columns}, valid until the next call.
         *
         * @param changeMillis the time for the row's sequence number, which never falls within its Kafka partition
         */
        BinaryReader layOut(FittedRow row, long changeMillis);
    }

    /** The folder for such a row. Rows of different folders, or of different schemas, never share a file. */
    String folder(RowShape.Role role, Partition partition);

    RowLayout layout(FileGroup group);
}
