package dev.landfall.store.s3;

import static dev.landfall.store.StoreContract.bytes;
import static dev.landfall.store.StoreContract.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.store.ConditionalWriteProbe;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreException;
import dev.landfall.store.Stores;
import dev.landfall.testing.FaultProxy;
import dev.landfall.testing.FaultProxy.Fault;
import dev.landfall.testing.FaultProxy.Request;
import dev.landfall.testing.S3Server;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The proxy gives the tests' store the habits of Ceph, R2 and MinIO. */
class CompatibleStoresIT {
    private static final Fault CONDITION_FAILED = Fault.error(412, "PreconditionFailed");
    private static final Predicate<Request> QUOTED =
            request -> String.valueOf(request.header("If-Match")).startsWith("\"");
    private static final Predicate<Request> BARE = QUOTED.negate().and(request -> request.header("If-Match") != null);

    private final S3Server s3 = S3Server.shared();
    private final String bucket = s3.newBucket();

    @AutoClose
    private final FaultProxy proxy = new FaultProxy(s3.port());

    @AutoClose
    private final ObjectStore store = Stores.open("s3://" + bucket + "/lake", S3Server.settings(proxy.url()));

    @Test
    void aStoreThatRefusesQuotedEtagsPassesTheProbe() {
        proxy.inject(QUOTED, CONDITION_FAILED);

        assertThat(ConditionalWriteProbe.run(store, "p/")).isTrue();
    }

    /** A task runs no probe, so its own store must learn the form. */
    @Test
    void bareEtagsAreLearntOnceAndStillFindConflicts() {
        FaultProxy.Rule refusing = proxy.inject(QUOTED, CONDITION_FAILED);
        store.compareAndSwap("l", null, bytes("1"));
        String first = store.read("l").version();

        assertThat(store.compareAndSwap("l", first, bytes("2"))).isTrue();
        assertThat(store.compareAndSwap("l", first, bytes("lost"))).isFalse();
        assertThat(store.compareAndSwap("l", store.read("l").version(), bytes("3")))
                .isTrue();
        assertThat(text(store, "l")).isEqualTo("3");
        assertThat(refusing.hits()).isOne();
    }

    /** A store that passes over a header it cannot parse would take that write as unconditional. */
    @Test
    void aRealConflictIsNeverRepeatedWithABareEtag() {
        store.compareAndSwap("l", null, bytes("1"));

        assertThat(store.compareAndSwap("l", "\"stale\"", bytes("lost"))).isFalse();
        assertThat(proxy.requests()).noneMatch(BARE);
    }

    @Test
    void aStoreThatRefusesBothFormsFailsTheProbe() {
        proxy.inject(QUOTED.or(BARE), CONDITION_FAILED);

        assertThat(ConditionalWriteProbe.run(store, "p/")).isFalse();
    }

    @Test
    void theProbePassesWhereAKeyTakesOneWriteASecond() {
        FaultProxy.Rule limit = proxy.inject(new WithinASecond(), Fault.error(429, "TooManyRequests"));

        assertThat(ConditionalWriteProbe.run(store, "p/")).isTrue();
        assertThat(limit.hits()).isPositive();
        assertThat(s3.keys(bucket, "")).isEmpty();
    }

    @Test
    void theProbePassesWhereLostRacesCloseTheirConnections() {
        FaultProxy.Rule closed = proxy.inject(request -> request.method().equals("GET"), Fault.RESET, 3);

        assertThat(ConditionalWriteProbe.run(store, "p/")).isTrue();
        assertThat(closed.hits()).isEqualTo(3);
    }

    @Test
    void throttlingIsNeverTakenForAVerdict() {
        proxy.inject(Request::isWrite, Fault.error(429, "TooManyRequests"));

        assertThatThrownBy(() -> ConditionalWriteProbe.run(store, "p/"))
                .hasMessageContaining("HTTP 429")
                .matches(e -> ((StoreException) e).isRetryable());
    }

    @Test
    void uploadsAreFoundWhereAPrefixListsNone() {
        proxy.inject(
                request ->
                        request.target().contains("uploads") && request.target().contains("prefix=lake"),
                Fault.reply(200, "<ListMultipartUploadsResult/>"));

        assertOnlyOurUploadIsListedAndAborted();
    }

    @ParameterizedTest
    @CsvSource({
        "403, <Error><Code>AccessDenied</Code></Error>",
        "200, <ListMultipartUploadsResult><IsTruncated>true</IsTruncated></ListMultipartUploadsResult>"
    })
    void uploadsAreListedByPrefixWhereTheBucketsListIsDeniedOrLong(int status, String body) {
        proxy.inject(
                request -> request.target().contains("uploads")
                        && !request.target().contains("prefix=lake"),
                Fault.reply(status, body));

        assertOnlyOurUploadIsListedAndAborted();
    }

    private void assertOnlyOurUploadIsListedAndAborted() {
        for (String key : List.of("lake/staging/a", "lake/other/b", "pond/staging/c")) {
            s3.client().createMultipartUpload(request -> request.bucket(bucket).key(key));
        }
        List<String> listed = new ArrayList<>();
        store.listUnfinishedUploads("staging/", entry -> listed.add(entry.key()));
        store.abortUploads("staging/");

        assertThat(listed).containsExactly("staging/a");
        assertThat(s3.client()
                        .listMultipartUploads(request -> request.bucket(bucket))
                        .uploads())
                .extracting(upload -> upload.key())
                .containsExactlyInAnyOrder("lake/other/b", "pond/staging/c");
    }

    /** Picks each write or delete that comes within a second of the last one that it let through. */
    private static final class WithinASecond implements Predicate<Request> {
        private long nextNanos = System.nanoTime();

        @Override
        public synchronized boolean test(Request request) {
            if (request.method().equals("GET")) {
                return false;
            }
            boolean early = System.nanoTime() - nextNanos < 0;
            if (!early) {
                nextNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
            }
            return early;
        }
    }
}
