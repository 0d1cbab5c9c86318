package dev.landfall.faults;

import static dev.landfall.faults.Job.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.testing.ConnectWorker;
import dev.landfall.testing.FaultProxy;
import dev.landfall.testing.FaultProxy.Fault;
import dev.landfall.testing.FaultProxy.Rule;
import dev.landfall.testing.LandedFiles;
import dev.landfall.testing.Sandbox;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/**
 * Pins what the sink relies on in Connect. A cancelled task can lose a record in its last poll, which is safe only if
 * the worker then commits none of the offsets that the task offers.
 */
class CancelledTaskIT {
    @Test
    void aCancelledTaskCommitsNoOffsetAfterItsLastPoll() throws Exception {
        ConnectWorker worker = ConnectWorker.shared();
        CountDownLatch cancelled = new CountDownLatch(1);
        try (Events events = new Events(1, 1);
                FaultProxy registry = new FaultProxy(Sandbox.freePort());
                Job job = new Job(events, LandedFiles.inNewFolder())) {
            String schema = new ObjectMapper()
                    .writeValueAsString(Map.of("schema", events.schema(0).toString()));
            Rule lookup = registry.inject(request -> true, server -> {
                cancelled.await();
                return Fault.reply(200, schema).answer(server);
            });
            // One poll gives both. The task leaves the first out and holds the second, so it offers offset 1.
            events.sendTombstone();
            events.send(1);
            job.with("value.converter.schema.catalog.url", null)
                    .with("value.converter.schema.registry.url", registry.url())
                    .with("file.max.age.ms", 3_600_000)
                    .startOn(worker);
            patiently().until(() -> lookup.hits() > 0);

            worker.stop(job.name);
            patiently().until(() -> worker.log().contains("Graceful stop of task " + job.name + "-0 failed"));
            cancelled.countDown();
            patiently().until(() -> job.members().isEmpty());
            assertThat(job.committed()).isEmpty();
            assertThat(worker.log().lines().filter(line -> line.contains(" ERROR ") && line.contains(job.name)))
                    .as("errors, which could be another reason for no commit")
                    .allMatch(line -> line.contains("Graceful stop"));

            worker.resume(job.name);
            patiently()
                    .alias("the same poll to commit, in a task that is not cancelled")
                    .until(() -> job.committed().containsValue(1L));
        }
    }
}
