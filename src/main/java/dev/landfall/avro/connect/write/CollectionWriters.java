package dev.landfall.avro.connect.write;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import java.util.Collection;
import java.util.Map;

/** Writers of arrays and maps, each as one block. */
final class CollectionWriters {
    private CollectionWriters() {}

    static ValueWriter array(ValueWriter items) {
        return (value, out, depth) -> {
            if (!(value instanceof Collection<?> list)) {
                throw ValueWriter.wrongClass("java.util.List", value);
            }
            int inside = Limits.deeperValue(depth);
            if (!list.isEmpty()) {
                out.writeLong(list.size());
            }
            int index = 0;
            try {
                for (Object item : list) {
                    items.write(item, out, inside);
                    index++;
                }
            } catch (BadValueException e) {
                throw e.inItem(index);
            }
            out.writeByte(0);
        };
    }

    /**
     * Writes an Avro map, or an array of key-and-value records, which has the same bytes. An error's path gives the
     * entry's position and not its key, since a key is the user's data.
     */
    static ValueWriter map(ValueWriter keys, ValueWriter values) {
        return (value, out, depth) -> {
            if (!(value instanceof Map<?, ?> map)) {
                throw ValueWriter.wrongClass("java.util.Map", value);
            }
            int inside = Limits.deeperValue(depth);
            if (!map.isEmpty()) {
                out.writeLong(map.size());
            }
            int index = 0;
            try {
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    keys.write(entry.getKey(), out, inside);
                    values.write(entry.getValue(), out, inside);
                    index++;
                }
            } catch (BadValueException e) {
                throw e.inItem(index);
            }
            out.writeByte(0);
        };
    }
}
