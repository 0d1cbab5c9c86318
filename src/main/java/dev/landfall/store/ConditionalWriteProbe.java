package dev.landfall.store;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Phaser;
import org.jspecify.annotations.Nullable;

/** Finds stores that refuse conditional writes, ignore them, or let two racing writers both win. */
public final class ConditionalWriteProbe {
    private static final int WRITERS = 3;
    private static final int SWAP_ROUNDS = 2;

    private final ObjectStore store;
    private final String key;

    private ConditionalWriteProbe(ObjectStore store, String key) {
        this.store = store;
        this.key = key;
    }

    /**
     * Writes one object in {@code folder}, which is empty or ends in a slash, and deletes it. False is proof of a fault;
     * true is not proof of none, as a race can go unseen.
     *
     * @throws StoreException if the store failed, so that nothing was learned
     */
    public static boolean run(ObjectStore store, String folder) {
        String key = Keys.checkFolder(folder) + "probe-" + UUID.randomUUID();
        try {
            return new ConditionalWriteProbe(store, key).conditionsHold();
        } catch (StoreException e) {
            if (S3Faults.isNotImplemented(e)) {
                return false;
            }
            throw e;
        } finally {
            try {
                store.delete(key);
            } catch (StoreException e) {
                // A few stray bytes harm nothing, and this fault must not hide the verdict.
            }
        }
    }

    private boolean conditionsHold() {
        String version = null;
        for (int round = 0; round <= SWAP_ROUNDS; round++) {
            ObjectStore.Versioned after = race(round, version);
            if (after == null || store.compareAndSwap(key, version, content(round, WRITERS))) {
                return false;
            }
            version = after.version();
        }
        return true;
    }

    /**
     * Gives the object after a fair race, else null. The winner may not know that it won, as a retry below this layer
     * can lose to its own first try. So the content decides.
     */
    private ObjectStore.@Nullable Versioned race(int round, @Nullable String version) {
        Phaser start = new Phaser(WRITERS);
        List<CompletableFuture<Boolean>> writers = new ArrayList<>();
        for (int i = 0; i < WRITERS; i++) {
            byte[] content = content(round, i);
            writers.add(CompletableFuture.supplyAsync(
                    () -> {
                        start.arriveAndAwaitAdvance();
                        return store.compareAndSwap(key, version, content);
                    },
                    ConditionalWriteProbe::startThread));
        }
        List<Integer> winners = new ArrayList<>();
        StoreException failure = null;
        for (int i = 0; i < WRITERS; i++) {
            try {
                if (writers.get(i).join()) {
                    winners.add(i);
                }
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof StoreException fault)) {
                    throw e;
                }
                failure = failure == null || failure.isRetryable() ? fault : failure;
            }
        }
        if (failure != null && (winners.isEmpty() || !failure.isRetryable())) {
            throw failure;
        }
        ObjectStore.Versioned after = store.read(key);
        for (int i = 0; after != null && i < WRITERS; i++) {
            if (Arrays.equals(after.content(), content(round, i))) {
                return winners.isEmpty() || winners.equals(List.of(i)) ? after : null;
            }
        }
        return null;
    }

    private static void startThread(Runnable writer) {
        Thread thread = new Thread(writer, "landfall-probe");
        thread.setDaemon(true);
        thread.start();
    }

    private static byte[] content(int round, int writer) {
        return ("{\"round\":" + round + ",\"writer\":" + writer + "}").getBytes(StandardCharsets.UTF_8);
    }
}
