package dev.landfall.input.routing;

import dev.landfall.input.mapping.SourceTypes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a producer's records mean beyond their schemas. These hold for every record, whichever dialect reads it. */
public interface SourceConventions {
    /** Whether a field of a record's key names the record's shard, and is no column of its source table. */
    boolean isShardField(String name);

    /** Whether a field of a flat change is about the change, such as its operation, and is no column. */
    boolean isMetadataField(String name);

    /** @param system as in {@link SourceTable#system} */
    SourceTypes types(String system);

    /** The one of a key's fields that names its shard, if any. */
    default @Nullable String shardField(@Nullable List<String> keyFields) {
        for (int i = 0; keyFields != null && i < keyFields.size(); i++) {
            if (isShardField(keyFields.get(i))) {
                return keyFields.get(i);
            }
        }
        return null;
    }
}
