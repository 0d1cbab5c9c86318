package dev.landfall.stage.keyed;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.RowEncoding;
import dev.landfall.row.TypedEncoding;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.Field;
import dev.landfall.table.KafkaColumn;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the key from spooled rows. For one thread. */
final class KeyReader {
    private static final int ABSENT = -1;

    private final List<Field> columns;
    private final List<String> names;

    /** By column of the key: where its value is in the row at hand, and which of the row's values that is. */
    private final int[] valueAt;

    private final int[] indexInRow;
    private final BinaryWriter out = new BinaryWriter(64);
    private final BinaryReader key = new BinaryReader();

    KeyReader(TableKey key) {
        columns = key.columns();
        names = key.names();
        valueAt = new int[columns.size()];
        indexInRow = new int[columns.size()];
    }

    /** The values of {@link TableKey#columns}, valid until the next call. Null if one is null, or its column cannot hold it. */
    @Nullable
    BinaryReader read(SpooledRow row) {
        RowEncoding encoding = row.shape().encoding();
        BinaryReader in = row.columns();
        int start = in.position();
        Arrays.fill(valueAt, ABSENT);
        if (encoding instanceof TypedEncoding typed) {
            locateTyped(typed, in);
        } else {
            encoding.forEachValue(in, (index, name, value) -> note(names.indexOf(name), index, value));
        }
        out.truncate(0);
        boolean whole = true;
        for (int column = 0; column < valueAt.length && whole; column++) {
            whole = copy(column, row);
        }
        in.seek(start);
        return whole ? key.reset(out.array(), 0, out.size()) : null;
    }

    /** Reads no further than the last column of the key, which is most often the row's first. */
    private void locateTyped(TypedEncoding encoding, BinaryReader in) {
        List<Field> ofRow = encoding.schema().columns();
        for (int index = 0, found = 0; index < ofRow.size() && found < names.size(); index++) {
            int column = names.indexOf(ofRow.get(index).name());
            found += column < 0 ? 0 : 1;
            note(column, index, in);
            encoding.skip(index, in);
        }
    }

    private void note(int column, int index, BinaryReader value) {
        if (column >= 0) {
            valueAt[column] = value.position();
            indexInRow[column] = index;
        }
    }

    private boolean copy(int column, SpooledRow row) {
        if (valueAt[column] != ABSENT) {
            int flag = out.size();
            row.columns().seek(valueAt[column]);
            row.shape()
                    .encoding()
                    .convert(
                            indexInRow[column],
                            row.columns(),
                            columns.get(column).type(),
                            out);
            return out.array()[flag] != 0;
        }
        out.writeLong(1);
        out.writeString(row.kafkaPartition().topic());
        return names.get(column).equals(KafkaColumn.TOPIC_NAME);
    }
}
