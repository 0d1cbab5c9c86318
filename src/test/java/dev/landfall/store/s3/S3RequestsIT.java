package dev.landfall.store.s3;

import static dev.landfall.store.StoreContract.CSV;
import static dev.landfall.store.StoreContract.PART;
import static dev.landfall.store.StoreContract.bytes;
import static dev.landfall.store.StoreContract.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.base.Digests;
import dev.landfall.store.ConditionalWriteProbe;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.ObjectStore.CopyResult;
import dev.landfall.store.RetryingStore;
import dev.landfall.store.StoreException;
import dev.landfall.store.Stores;
import dev.landfall.store.Upload;
import dev.landfall.testing.FaultProxy;
import dev.landfall.testing.FaultProxy.Fault;
import dev.landfall.testing.FaultProxy.Request;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.Sandbox;
import dev.landfall.testing.TestClock;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What goes over the wire, and what becomes of each kind of reply. */
class S3RequestsIT {
    private final S3Server s3 = S3Server.shared();
    private final String bucket = s3.newBucket();
    private final FaultProxy proxy = new FaultProxy(s3.port());
    private final Map<String, String> settings = new HashMap<>(S3Server.settings(proxy.url()));
    private final List<ObjectStore> opened = new ArrayList<>();
    private final List<String> properties = new ArrayList<>();

    @AfterEach
    void cleanUp() {
        opened.forEach(ObjectStore::close);
        properties.forEach(System::clearProperty);
        proxy.close();
    }

    @Test
    void encryptionIsOnEveryWriteButTagsAndClassOnlyOnPublishedFiles() throws IOException {
        settings.putAll(Map.of(
                "s3.sse",
                " AWS:KMS ",
                "s3.sse.kms.key.id",
                "alias/lake",
                "s3.tags",
                "team=data eng, tier=raw",
                "s3.storage.class",
                "standard_ia"));
        acceptAllWrites();
        ObjectStore store = open();
        upload(store, "state/small", 10);
        upload(store, "state/large", PART + 1);
        store.compareAndSwap("state/ledger", null, bytes("{}"));
        store.copyIfAbsent("state/small", "published/a.csv", CSV);
        store.createIfAbsent("published/a.dfm", bytes("{}"), CSV);

        assertThat(writes().stream().filter(request -> !request.target().contains("uploadId")))
                .hasSize(5)
                .allSatisfy(request -> {
                    boolean published = request.path().contains("/published/");
                    assertThat(request.header("x-amz-server-side-encryption")).isEqualTo("aws:kms");
                    assertThat(request.header("x-amz-server-side-encryption-aws-kms-key-id"))
                            .isEqualTo("alias/lake");
                    assertThat(request.header("x-amz-tagging"))
                            .isEqualTo(published ? "team=data%20eng&tier=raw" : null);
                    assertThat(request.header("x-amz-storage-class")).isEqualTo(published ? "STANDARD_IA" : null);
                    assertThat("text/csv".equals(request.header("Content-Type")))
                            .isEqualTo(published);
                });
    }

    @Test
    void aCustomEndpointGetsContentMd5AndNoChunks() throws IOException {
        ObjectStore store = open();
        upload(store, "small", 10);
        upload(store, "large", PART + 1);
        store.createIfAbsent("state", bytes("{}"), CSV);

        assertThat(writes())
                .filteredOn(request -> request.method().equals("PUT"))
                .hasSize(4)
                .allSatisfy(request -> {
                    assertThat(request.headers())
                            .containsKey("Content-MD5")
                            .doesNotContainKeys("x-amz-trailer", "Content-Encoding");
                    assertThat(request.header("x-amz-content-sha256")).isEqualTo("UNSIGNED-PAYLOAD");
                    assertThat(request.header("Authorization")).containsPattern("SignedHeaders=[^,]*content-md5");
                });
    }

    @Test
    void amazonGetsItsOwnChecksumsAndAConditionalCopyWithNoLookUp() throws IOException {
        acceptAllWrites();
        try (ObjectStore store = new S3Store(bucket, "", S3Settings.of(settings), true)) {
            upload(store, "empty", 0);
            upload(store, "large", PART + 1);
            store.copyIfAbsent("large", "copy", CSV);
        }
        List<Request> sent = proxy.requests();
        assertThat(sent).hasSize(6);
        assertThat(sent.get(0).header("x-amz-checksum-sha256"))
                .isEqualTo("47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=");
        assertThat(sent.get(1).header("x-amz-checksum-algorithm")).isEqualTo("CRC32");
        assertThat(sent.get(3).header("x-amz-checksum-crc32")).isEqualTo("0gLvjQ==");
        assertThat(sent.get(5).header("If-None-Match")).isEqualTo("*");
    }

    @Test
    void onlyThePartThatFailedIsSentAgain() throws IOException {
        proxy.inject(request -> request.target().contains("partNumber=2"), Fault.UNAVAILABLE, 5);
        proxy.inject(
                request -> request.method().equals("POST") && request.target().contains("uploadId"),
                Fault.LOST_REPLY,
                1);
        byte[] content = new byte[2 * PART + 1];
        new Random(1).nextBytes(content);
        ObjectStore store = open();
        try (Upload upload = retrying(store).upload("large")) {
            upload.write(content);
            assertThat(upload.finish().sha256()).isEqualTo(Digests.sha256Hex(content));
        }

        assertThat(Digests.sha256Hex(store.read("large").content())).isEqualTo(Digests.sha256Hex(content));
        assertThat(writes().stream()
                        .map(Request::target)
                        .filter(target -> target.contains("partNumber"))
                        .map(target -> target.replaceAll(".*partNumber=(\\d).*", "$1")))
                .containsExactly("1", "2", "2", "2", "2", "2", "2", "3");
    }

    @Test
    void aListingGoesOnAtThePageThatFailed() {
        ObjectStore store = open();
        IntStream.range(0, 1001).parallel().forEach(n -> store.createIfAbsent("many/" + n, new byte[1], CSV));
        FaultProxy.Rule fault =
                proxy.inject(request -> request.target().contains("continuation-token"), Fault.UNAVAILABLE, 3);
        List<String> keys = new ArrayList<>();
        retrying(store).list("many/", entry -> keys.add(entry.key()));

        assertThat(fault.hits()).isEqualTo(3);
        assertThat(keys).hasSize(1001).doesNotHaveDuplicates();
    }

    @Test
    void aFileThatAnotherTaskHasPublishedIsNotDownloaded() {
        ObjectStore store = open();
        store.createIfAbsent("published", bytes("rows"), CSV);
        proxy.clear();
        retrying(store).copyOnce("staged", "published", Digests.sha256Hex(bytes("rows")), CSV);

        assertThat(proxy.requests().stream()
                        .map(request -> request.method() + request.path().replaceAll(".*/", " ")))
                .containsExactly("HEAD published", "GET staged");
    }

    private static RetryingStore retrying(ObjectStore store) {
        return RetryingStore.of(store, new TestClock(), 60_000);
    }

    @Test
    void anErrorInsideA200IsRetried() throws IOException {
        FaultProxy.Rule complete = proxy.inject(
                request -> request.method().equals("POST") && request.target().contains("uploadId"),
                Fault.ERROR_INSIDE_200,
                1);
        ObjectStore store = open();
        upload(store, "large", PART + 1);
        assertThat(complete.hits()).isOne();
        assertThat(store.read("large").content()).hasSize(PART + 1);

        proxy.inject(Request::isCopy, Fault.ERROR_INSIDE_200);
        assertThatThrownBy(() -> store.copyIfAbsent("large", "copy", CSV))
                .hasMessageContaining("InternalError")
                .matches(e -> ((StoreException) e).isRetryable());
    }

    @ParameterizedTest
    @CsvSource({
        "503, ServiceUnavailable, true, HTTP 503",
        "409, ConditionalRequestConflict, true, HTTP 409",
        "400, ExpiredToken, true, ExpiredToken",
        "404, NotFound, true, HTTP 404",
        "403, AccessDenied, false, access is denied",
        "403, InvalidObjectState, false, the object is archived. Restore it",
        "403, ObjectNotInActiveTierError, false, the object is archived. Restore it",
        "404, NoSuchBucket, false, the bucket does not exist",
        "301, PermanentRedirect, false, Set s3.region"
    })
    void noFaultPassesForAnAnswer(int status, String code, boolean retryable, String text) {
        proxy.inject(request -> true, Fault.error(status, code));
        ObjectStore store = open();
        for (Runnable call : List.<Runnable>of(
                () -> store.read("a"),
                () -> store.compareAndSwap("a", "v", bytes("x")),
                () -> store.copyIfAbsent("a", "b", CSV),
                () -> store.delete("a"),
                () -> store.checkAccess())) {
            assertThatThrownBy(call::run)
                    .hasMessageContaining(text)
                    .matches(e -> ((StoreException) e).isRetryable() == retryable);
        }
    }

    @Test
    void aMissingBucketAndAWrongSecretAreNamed() {
        try (ObjectStore missing = Stores.open("s3://no-such-bucket", settings)) {
            assertThatThrownBy(() -> missing.checkAccess()).hasMessageContaining("the bucket does not exist");
        }
        settings.put("s3.secret.access.key", "wrong-secret");
        assertThatThrownBy(() -> open().checkAccess())
                .hasMessageContaining("access is denied")
                .hasMessageNotContaining("wrong-secret");
    }

    @Test
    void theProbeSurvivesLostRepliesAndFindsStoresWithoutConditions() {
        ObjectStore store = open();
        proxy.inject(Request::isWrite, Fault.LOST_REPLY, 1);
        assertThat(ConditionalWriteProbe.run(store, "p/")).isTrue();
        try (FaultProxy.Rule refusing = proxy.inject(Request::isWrite, Fault.error(501, "NotImplemented"))) {
            assertThat(ConditionalWriteProbe.run(store, "p/")).isFalse();
        }
        proxy.inject(request -> true, server -> {
            byte[] reply = server.forward();
            return new String(reply, StandardCharsets.ISO_8859_1).startsWith("HTTP/1.1 412")
                    ? Fault.reply(200, "").answer(server)
                    : reply;
        });
        assertThat(ConditionalWriteProbe.run(store, "p/")).isFalse();
    }

    @Test
    void withoutConditionalWritesAReadComesFirst() {
        settings.put("s3.conditional.writes", "false");
        ObjectStore store = open();
        assertThat(store.compareAndSwap("l", null, bytes("1"))).isTrue();
        String first = store.read("l").version();
        assertThat(store.compareAndSwap("l", first, bytes("2"))).isTrue();
        assertThat(store.compareAndSwap("l", first, bytes("3"))).isFalse();
        assertThat(store.copyIfAbsent("l", "m", CSV)).isEqualTo(CopyResult.COPIED);
        assertThat(store.copyIfAbsent("l", "m", CSV)).isEqualTo(CopyResult.TARGET_EXISTS);
        assertThat(text(store, "m")).isEqualTo("2");
        assertThat(writes())
                .hasSize(3)
                .allSatisfy(request -> assertThat(request.headers()).doesNotContainKeys("If-Match", "If-None-Match"));
    }

    @Test
    void requestsGoThroughTheProxy() {
        settings.put("s3.endpoint", "http://127.0.0.1:" + Sandbox.freePort());
        settings.put("s3.proxy.url", proxy.url());
        assertThat(open().createIfAbsent("a", bytes("x"), CSV)).isTrue();
        assertThat(s3.keys(bucket, "")).containsExactly("lake/a");
    }

    @Test
    void theDefaultChainIsUsedWithoutKeys() {
        settings.keySet().removeIf(key -> key.contains("access.key"));
        setProperty("aws.accessKeyId", S3Server.ACCESS_KEY);
        setProperty("aws.secretAccessKey", S3Server.SECRET_KEY);
        assertThat(open().createIfAbsent("a", bytes("x"), CSV)).isTrue();
    }

    @Test
    void anAssumedRoleIsRefreshed() {
        settings.put("s3.role.arn", "arn:aws:iam::123456789012:role/lake");
        assertRefreshed("AssumeRole");
    }

    @Test
    void aRoleFromATokenFileIsRefreshed(@TempDir Path folder) throws IOException {
        settings.keySet().removeIf(key -> key.contains("access.key"));
        setProperty(
                "aws.webIdentityTokenFile",
                Files.writeString(folder.resolve("token"), "a-token").toString());
        setProperty("aws.roleArn", "arn:aws:iam::123456789012:role/lake");
        assertRefreshed("AssumeRoleWithWebIdentity");
    }

    private void assertRefreshed(String action) {
        setProperty("aws.endpointUrlSts", proxy.url());
        proxy.inject(request -> request.method().equals("POST"), session(action, "first", 30), 1);
        proxy.inject(request -> request.method().equals("POST"), session(action, "second", 3600));
        ObjectStore store = open();
        List.of("a", "b", "c")
                .forEach(key ->
                        assertThat(store.createIfAbsent(key, bytes("x"), CSV)).isTrue());

        assertThat(writes().stream()
                        .filter(request -> request.method().equals("PUT"))
                        .map(request -> request.header("x-amz-security-token")))
                .isSubsetOf("first", "second")
                .endsWith("second");
        assertThat(writes())
                .filteredOn(request -> request.method().equals("POST"))
                .hasSize(2);
    }

    private static Fault session(String action, String token, int seconds) {
        return Fault.reply(200, """
                <%1$sResponse><%1$sResult><Credentials><AccessKeyId>%2$s</AccessKeyId>
                <SecretAccessKey>%3$s</SecretAccessKey><SessionToken>%4$s</SessionToken>
                <Expiration>%5$s</Expiration></Credentials></%1$sResult></%1$sResponse>""".formatted(
                        action,
                        S3Server.ACCESS_KEY,
                        S3Server.SECRET_KEY,
                        token,
                        Instant.now().plusSeconds(seconds)));
    }

    /** For headers that S3Proxy does not implement. */
    private void acceptAllWrites() {
        proxy.inject(Request::isWrite, Fault.reply(200, "<Result><UploadId>1</UploadId></Result>"));
    }

    private void setProperty(String name, String value) {
        properties.add(name);
        System.setProperty(name, value);
    }

    private ObjectStore open() {
        ObjectStore store = Stores.open("s3://" + bucket + "/lake", settings);
        opened.add(store);
        return store;
    }

    private List<Request> writes() {
        return proxy.requests().stream().filter(Request::isWrite).toList();
    }

    private static void upload(ObjectStore store, String key, int size) throws IOException {
        try (Upload upload = store.upload(key)) {
            upload.write(new byte[size]);
            upload.finish();
        }
    }
}
