package dev.landfall.store;

import dev.landfall.store.StoreException.StoreReply;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds stores that refuse conditional writes, ignore them, or let two racing writers both win. */
public final class ConditionalWriteProbe {
    private static final int WRITERS = 3;
    private static final int SWAP_ROUNDS = 2;

    /** Cloudflare R2 takes one write a second to a key. */
    private static final long THROTTLED_WAIT_MILLIS = 1_100;

    private static final int TRIES_OF_A_STEP = 4;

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
        String key = ObjectKeys.checkFolder(folder) + "probe-" + UUID.randomUUID();
        try {
            return new ConditionalWriteProbe(store, key).conditionsHold();
        } catch (StoreException e) {
            if (e.reply() == StoreReply.NOT_IMPLEMENTED) {
                return false;
            }
            throw e;
        } finally {
            try {
                patiently(() -> {
                    store.delete(key);
                    return true;
                });
            } catch (StoreException e) {
                // A few stray bytes harm nothing, and this fault must not hide the verdict.
            }
        }
    }

    private boolean conditionsHold() {
        String version = null;
        for (int round = 0; round <= SWAP_ROUNDS; round++) {
            version = playRound(round, version);
            if (version == null) {
                return false;
            }
        }
        return true;
    }

    /** Races from {@code version}, then writes from it once more. Gives the next version if only one write won. */
    private @Nullable String playRound(int round, @Nullable String version) {
        return patiently(() -> Optional.ofNullable(race(round, version)))
                .filter(won -> !patiently(() -> store.compareAndSwap(key, version, content(round, WRITERS))))
                .map(ObjectStore.Versioned::version)
                .orElse(null);
    }

    /**
     * Repeats one step through the faults that earlier steps cause, which a new run of the probe would meet again: a
     * limit on writes to one key, and the pooled connections that MinIO closes after a 412.
     */
    private static <T> T patiently(Supplier<T> step) {
        for (int tries = 1; ; tries++) {
            try {
                return step.get();
            } catch (StoreException e) {
                boolean again = tries < TRIES_OF_A_STEP
                        && e.isRetryable()
                        && (e.isDisconnect() || (e.reply() == StoreReply.THROTTLED && waitOutThrottling()));
                if (!again) {
                    throw e;
                }
            }
        }
    }

    /** False if the thread was interrupted. */
    private static boolean waitOutThrottling() {
        try {
            Thread.sleep(THROTTLED_WAIT_MILLIS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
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
        ObjectStore.Versioned after =
                patiently(() -> Optional.ofNullable(store.read(key))).orElse(null);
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
