package dev.landfall.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.Clock;
import dev.landfall.commit.Ledger;
import dev.landfall.commit.StateJson;
import dev.landfall.table.TableName;
import dev.landfall.table.TableSchema;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The place where files land, with the means to reach it patiently. */
public record RetryingStore(ObjectStore store, Retrier retrier, Clock clock) {
    public static final String STATE = "_landfall/";

    public static final String STAGING = STATE + "staging/";

    /** A state file as read. {@code version} is null if there is none yet. */
    public record State(ObjectNode json, @Nullable String version) {}

    /** The structures that a table has landed with, oldest first. */
    public List<TableSchema> structuresOf(TableName table) {
        return Ledger.read(this, table.folder()).versions().structures();
    }

    public Optional<ObjectStore.Versioned> read(String key) {
        return retrier.get(() -> Optional.ofNullable(store.read(key)));
    }

    public State readState(String key) {
        return read(key)
                .map(stored -> new State(StateJson.parse(stored.content(), pathOf(key)), stored.version()))
                .orElseGet(() -> new State(StateJson.create(), null));
    }

    /**
     * One try at replacing a state file. False means a conflict or an unknown outcome, after a random wait: the caller
     * reads again, and may find its own write.
     */
    public boolean tryReplace(String key, @Nullable String version, ObjectNode next, Retrier.Tries tries) {
        // The revision makes each content new, so a version that is a hash of the content never comes back.
        next.put("revision", next.path("revision").asLong() + 1);
        try {
            if (store.compareAndSwap(key, version, StateJson.bytes(next))) {
                return true;
            }
            tries.pause();
        } catch (StoreException e) {
            tries.failed(e);
        }
        return false;
    }

    public String pathOf(String key) {
        return store.location() + "/" + key;
    }
}
