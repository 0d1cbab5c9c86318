package dev.landfall.commit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.Backoff;
import dev.landfall.json.DocumentFormat;
import dev.landfall.json.JsonTrees;
import dev.landfall.stage.StagedBatch;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.RetryingStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the destination publish committed batches. A batch's <i>publish plan</i> is stored before its commit and deleted
 * when it is published, so any task can tell from the plan alone whether work is left.
 */
record Publisher(RetryingStore target, Destination destination) {
    private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);
    private static final DocumentFormat FORMAT = new DocumentFormat(1);

    /** The plan's name in its batch's staging folder. It is part of the stored format. */
    private static final String PLAN_NAME = "manifest";

    private static final ObjectStore.Attributes PLAN = new ObjectStore.Attributes("application/octet-stream", false);
    private static final long TAKE_OVER_AFTER_MILLIS = 10_000;
    private static final Backoff POLLS = new Backoff(20, 500);

    void storePlan(StagedBatch batch) {
        ObjectNode plan = FORMAT.create();
        destination.describe(batch, plan);
        byte[] content = JsonTrees.bytes(plan);
        target.retrier().run(() -> target.store().createIfAbsent(batch.path() + PLAN_NAME, content, PLAN));
    }

    /** Leaves another task time to publish its own batch, since a takeover can bring back a file a loader removed. */
    void awaitOrPublish(PendingBatch batch) {
        long deadline = target.clock().nowMillis() + TAKE_OVER_AFTER_MILLIS;
        for (int polls = 0; target.read(batch.path() + PLAN_NAME).isPresent(); polls++) {
            if (target.clock().nowMillis() >= deadline) {
                publish(batch);
                LOG.info(
                        "Published {} file(s) that another task had left in {}",
                        batch.files().size(),
                        batch.path());
                return;
            }
            target.clock().sleep(POLLS.millis(polls));
        }
    }

    void publish(PendingBatch batch) {
        StateFile plan = StateFile.read(target, batch.path() + PLAN_NAME, FORMAT);
        if (plan.version() != null) {
            Runnable publication = plan.parse(() -> destination.publication(batch, plan.json()));
            publication.run();
            target.delete(plan.key());
        }
    }
}
