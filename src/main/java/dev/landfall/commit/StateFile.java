package dev.landfall.commit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.json.DocumentFormat;
import dev.landfall.json.JsonTrees;
import dev.landfall.store.Retrier;
import dev.landfall.store.RetryingStore;
import dev.landfall.store.StoreException;
import java.io.ByteArrayInputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a JSON file that tasks change by compare-and-swap. It is edited as a tree, so unknown keys survive.
 *
 * @param version null if there is no such file yet
 */
record StateFile(
        RetryingStore target,
        String key,
        ObjectNode json,
        @Nullable String version) {

    static final String REVISION = "revision";

    static StateFile read(RetryingStore target, String key, DocumentFormat format, DocumentFormat.TreeReader reader) {
        return target.read(key)
                .map(stored -> new StateFile(
                        target,
                        key,
                        format.parseState(new ByteArrayInputStream(stored.content()), target.pathOf(key), reader),
                        stored.version()))
                .orElseGet(() -> new StateFile(target, key, format.create(), null));
    }

    StateFile with(ObjectNode other) {
        return new StateFile(target, key, other, version);
    }

    /** See {@link DocumentFormat#interpretState}. */
    <T> T parse(Supplier<T> parser) {
        return DocumentFormat.interpretState(target.pathOf(key), parser);
    }

    /**
     * One try at replacing the file with {@link #json}. False, after a random wait, means a conflict or an unknown
     * outcome: the caller reads again, and may find its own write.
     */
    boolean tryWrite(Retrier.Tries tries) {
        // Some stores use a hash of the content as its version. The revision keeps an old version from coming back.
        json.put(REVISION, json.path(REVISION).asLong() + 1);
        target.clock().throwIfStopped();
        try {
            if (target.store().compareAndSwap(key, version, JsonTrees.bytes(json))) {
                return true;
            }
            tries.progressed();
            tries.pause();
        } catch (StoreException e) {
            tries.failed(e);
        }
        return false;
    }
}
