package dev.landfall.commit;

import dev.landfall.base.DeliveryException;
import dev.landfall.destination.landing.PublishPlan;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.Retrier;
import dev.landfall.store.RetryingStore;
import dev.landfall.store.StoreException;
import dev.landfall.table.PathNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves a committed batch from staging to its names. Anyone may do this, any number of times and at once: every step
 * is conditional, and the staged objects record how far it got. Published files are never relied on.
 */
final class Publisher {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
    private static final ObjectStore.Attributes DFM = new ObjectStore.Attributes("application/json", true);
    private static final long TAKE_OVER_AFTER_MILLIS = 10_000;
    private static final long LONGEST_POLL_MILLIS = 500;

    private final RetryingStore target;

    Publisher(RetryingStore target) {
        this.target = target;
    }

    /** Leaves another task time to publish its own batch, since a takeover can bring back a file a loader removed. */
    void awaitOrPublish(PendingBatch batch) {
        long deadline = target.clock().nowMillis() + TAKE_OVER_AFTER_MILLIS;
        for (long wait = 20; target.read(batch.path() + PublishPlan.NAME).isPresent(); wait *= 2) {
            if (target.clock().nowMillis() >= deadline) {
                publish(batch);
                LOG.info(
                        "Published {} file(s) that another task had left in {}",
                        batch.files().size(),
                        batch.path());
                return;
            }
            wait = Math.min(wait, LONGEST_POLL_MILLIS);
            target.clock().sleep(wait);
        }
    }

    void publish(PendingBatch batch) {
        String key = batch.path() + PublishPlan.NAME;
        Optional<ObjectStore.Versioned> stored = target.read(key);
        if (stored.isEmpty()) {
            return;
        }
        PublishPlan manifest;
        try {
            manifest = new PublishPlan(StateJson.parse(stored.get().content(), target.pathOf(key)), batch);
        } catch (IllegalArgumentException e) {
            throw StateJson.damaged(target.pathOf(key), e.getMessage(), e);
        }
        for (PublishPlan.Entry file : manifest.entries()) {
            copyData(file, manifest.dataAttributes());
            delete(file.stagedKey());
            byte[] dfm = manifest.dfm(file);
            if (dfm != null) {
                createDfm(file.dfmKey(), dfm);
            }
        }
        delete(key);
    }

    /** Staged data that is gone was copied: nothing else deletes it while its batch is pending. */
    private void copyData(PublishPlan.Entry file, ObjectStore.Attributes attributes) {
        Retrier.Tries tries = target.retrier().tries();
        while (target.retrier().get(() -> target.store().copyIfAbsent(file.stagedKey(), file.dataKey(), attributes))
                        == ObjectStore.CopyResult.TARGET_EXISTS
                && !holds(file.dataKey(), file.sha256())) {
            tries.pause();
        }
    }

    private void createDfm(String key, byte[] dfm) {
        Retrier.Tries tries = target.retrier().tries();
        while (!target.retrier().get(() -> target.store().createIfAbsent(key, dfm, DFM))
                && !holds(key, HexFormat.of().formatHex(PathNames.sha256(dfm)))) {
            tries.pause();
        }
    }

    /** False if a loader has taken the object away meanwhile; throws if it has other content. */
    private boolean holds(String key, String sha256) {
        Optional<String> found = target.retrier().get(() -> checksum(key));
        if (found.isPresent() && !found.get().equals(sha256)) {
            throw new DeliveryException(target.pathOf(key) + " exists with other content than the batch that was given"
                    + " this name. Something else writes to the table's folder. Move that file away and restart the"
                    + " task; nothing is lost.");
        }
        return found.isPresent();
    }

    private Optional<String> checksum(String key) {
        try (InputStream content = target.store().open(key)) {
            if (content == null) {
                return Optional.empty();
            }
            MessageDigest digest = PathNames.newSha256();
            new DigestInputStream(content, digest).transferTo(OutputStream.nullOutputStream());
            return Optional.of(HexFormat.of().formatHex(digest.digest()));
        } catch (IOException e) {
            throw StoreException.retryable("Reading " + target.pathOf(key) + " broke off: " + e, e);
        }
    }

    private void delete(String key) {
        target.retrier().run(() -> target.store().delete(key));
    }
}
