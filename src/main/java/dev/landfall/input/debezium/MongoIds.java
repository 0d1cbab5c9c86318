package dev.landfall.input.debezium;

import dev.landfall.input.document.Document;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.routing.KeyLayout;
import dev.landfall.input.routing.StateNeededException;
import dev.landfall.input.routing.TableRoute;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Recognises Debezium's flattened MongoDB. Its keys have the one field {@code id}, which is the document's {@code _id}:
 * the document may have an {@code id} of its own.
 */
final class MongoIds {
    static final String IN_KEY = "id";
    static final String IN_VALUE = "_id";

    private MongoIds() {}

    static KeyLayout layout(Document key) {
        return KeyLayout.of(key).withRenames(Map.of(IN_KEY, IN_VALUE));
    }

    /**
     * @param relational the route if the key's fields are columns under their own names
     * @param value null for a tombstone
     * @throws StateNeededException if only the table's earlier rows can tell
     */
    static boolean isDocumentKey(
            Debezium debezium, TableRoute relational, Document key, @Nullable Document value, boolean delete) {
        boolean hasId = value != null && value.has(IN_VALUE);
        if (!(hasId || delete)
                || !key.isRecord()
                || !key.has(IN_KEY)
                || key.names().size() != (debezium.shardField(key.names()) != null ? 2 : 1)) {
            return false;
        }
        if (relational.isKeyConfigured()) {
            return isKeyedById(relational.rowKey());
        }
        if (value != null && !value.isNull(IN_VALUE)) {
            Object id = key.scalar(IN_KEY);
            if (!Objects.equals(id, value.scalar(IN_VALUE))) {
                return false;
            }
            if (value.isNull(IN_KEY) || !Objects.equals(id, value.scalar(IN_KEY))) {
                return true;
            }
        } else if (value != null && !value.isNull(IN_KEY)) {
            return false;
        }
        List<String> tableKey = relational.knownColumns().key();
        if (tableKey != null) {
            return isKeyedById(tableKey);
        }
        // Debezium names the key of a relational table Key, and gives that of a document no name.
        RecordType type = key.type();
        return value != null
                && (value.has("__collection") || (hasId && type != null && !type.simpleName.equals("Key")));
    }

    private static boolean isKeyedById(List<String> key) {
        return key.contains(IN_VALUE) && !key.contains(IN_KEY);
    }
}
