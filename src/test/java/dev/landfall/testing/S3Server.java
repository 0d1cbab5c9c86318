package dev.landfall.testing;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * An S3 server. {@code S3Server.shared()} is S3Proxy behind a {@link FaultProxy}; {@link SeaweedFs#shared} is another.
 * Give a connector {@code settings()} and {@code "s3://" + newBucket() + "/lake"}, then {@link #download} what landed.
 */
public final class S3Server implements AutoCloseable {
    public static final String ACCESS_KEY = "test-access-key";
    public static final String SECRET_KEY = "test-secret-key";

    private static S3Server shared;

    private final ServerProcess process;
    private final int port;
    private final FaultProxy proxy;
    private final String endpoint;
    private final S3Client client;
    private final AtomicInteger buckets = new AtomicInteger();

    S3Server(ServerProcess process, int port, FaultProxy proxy, boolean behindProxy) {
        this.process = process;
        this.port = port;
        String direct = "http://" + Sandbox.HOST + ":" + port;
        this.proxy = proxy;
        endpoint = behindProxy ? proxy.url() : direct;
        client = S3Client.builder()
                .endpointOverride(URI.create(direct))
                .region(Region.US_EAST_1)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.pathStyleAccessEnabled(true).chunkedEncodingEnabled(false))
                .build();
        process.await("S3", () -> client.listBuckets().sdkHttpResponse().isSuccessful());
    }

    public static synchronized S3Server shared() {
        if (shared == null) {
            shared = start(ServerProcess.QUICK_START, false);
        }
        return shared;
    }

    /** A server at full speed, whose connections stay open. */
    public static S3Server forMeasuring() {
        return start(List.of("-Xmx1g"), true);
    }

    private static S3Server start(List<String> jvmFlags, boolean keepAlive) {
        Path folder = Sandbox.newFolder("s3proxy");
        Path data = Sandbox.unchecked(() -> Files.createDirectory(folder.resolve("data")));
        ServerProcess.atExit(() -> Sandbox.deleteTree(data));
        int port = Sandbox.freePort();
        Path file = Sandbox.writeProperties(
                folder.resolve("s3proxy.properties"),
                Map.of(
                        "s3proxy.endpoint",
                        "http://" + Sandbox.HOST + ":" + port,
                        "s3proxy.authorization",
                        "aws-v2-or-v4",
                        "s3proxy.identity",
                        ACCESS_KEY,
                        "s3proxy.credential",
                        SECRET_KEY,
                        "s3proxy.ignore-unknown-headers",
                        "true",
                        "jclouds.provider",
                        "filesystem-nio2",
                        "jclouds.filesystem.basedir",
                        data.toString()));
        String jar = Downloads.file(Downloads.folder("s3proxy"), ".jar").toString();
        List<String> command = ServerProcess.java(jvmFlags, "-Xmx512m", "-jar", jar, "--properties", file.toString());
        return new S3Server(
                new ServerProcess(folder.resolve("s3proxy.log"), command), port, new FaultProxy(port, keepAlive), true);
    }

    /** The {@code s3.*} settings that reach this server. */
    public Map<String, String> settings() {
        return settings(endpoint);
    }

    /** The same, through another endpoint, such as a {@link FaultProxy} of the test's own. */
    public static Map<String, String> settings(String endpoint) {
        return Map.of(
                "s3.endpoint", endpoint,
                "s3.region", "us-east-1",
                "s3.access.key.id", ACCESS_KEY,
                "s3.secret.access.key", SECRET_KEY);
    }

    public FaultProxy proxy() {
        return proxy;
    }

    /** The server's own port. */
    public int port() {
        return port;
    }

    /** Goes round the proxy, so it is neither recorded nor broken. Do not close it. */
    public S3Client client() {
        return client;
    }

    public String newBucket() {
        String name = "bucket-" + buckets.incrementAndGet();
        client.createBucket(request -> request.bucket(name));
        return name;
    }

    public List<String> keys(String bucket, String prefix) {
        return client.listObjectsV2Paginator(request -> request.bucket(bucket).prefix(prefix)).contents().stream()
                .map(S3Object::key)
                .filter(key -> !key.endsWith("/"))
                .toList();
    }

    /** Copies the objects below {@code prefix}, which is empty or ends in a slash, and returns {@code folder}. */
    public Path download(String bucket, String prefix, Path folder) {
        for (String key : keys(bucket, prefix)) {
            Path file = folder.resolve(key.substring(prefix.length()));
            Sandbox.unchecked(() -> Files.createDirectories(file.getParent()));
            Sandbox.unchecked(() -> Files.deleteIfExists(file));
            client.getObject(request -> request.bucket(bucket).key(key), file);
        }
        return folder;
    }

    @Override
    public void close() {
        client.close();
        proxy.close();
        process.close();
    }
}
