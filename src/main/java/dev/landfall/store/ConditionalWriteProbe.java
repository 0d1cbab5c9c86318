package dev.landfall.store;

import dev.landfall.base.DeliveryException;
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
     * Tests a sink's target, through an outage.
     *
     * @throws DeliveryException if it fails the test
     */
    public static void require(RetryingStore target) {
        if (!target.retrier().get(() -> run(target.store(), ObjectKeys.STATE_FOLDER + "probes/"))) {
            throw new DeliveryException("The store at " + target.store().location() + " does not honour conditional"
                    + " writes, which exactly-once landing needs. Use one that does, or accept the risk with"
                    + " s3.conditional.writes=false and tasks.max=1.");
        }
    }

    /**
     * Tests the store with one object in {@code folder}, which is empty or ends in a slash, and then deletes it. False
     * proves that conditional writes do not work. True does not prove that they do, since a lost race can go unseen.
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

    /**
     * Lets several writers race to replace {@code version}, then tries one more write with that now stale version.
     * Gives the new version if exactly one racer won and the stale write was refused, else null.
     */
    private @Nullable String playRound(int round, @Nullable String version) {
        return patiently(() -> Optional.ofNullable(race(round, version)))
                .filter(won -> !patiently(() -> store.compareAndSwap(key, version, content(round, WRITERS))))
                .map(ObjectStore.Versioned::version)
                .orElse(null);
    }

    /**
     * Repeats one step after the two faults that the probe itself provokes: a limit on writes to one key, and the
     * pooled connections that MinIO closes after a 412. Running the whole probe again would only provoke them again.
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
     * Gives the stored object if at most one writer was told that it won and the content is that writer's, else null.
     * No winner at all is possible too: the SDK may retry a write that succeeded, and the retry then loses to it.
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
