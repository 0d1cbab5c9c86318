package dev.landfall.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.base.SeveralAtOnce;
import dev.landfall.cli.Main;
import dev.landfall.registry.catalog.SchemaCatalog;
import dev.landfall.registry.catalog.SchemaCreator;
import dev.landfall.testing.ApicurioRegistry;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.Sandbox;
import dev.landfall.testing.ServeProcess;
import dev.landfall.testing.ServerProcess;
import dev.landfall.testing.TestRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

/** Measures {@code landfall serve} beside Apicurio, each with the same schemas and the same JVM flags. */
final class ServeBench {
    private static final int SCHEMAS = 10_000;
    private static final int CLIENTS = 4;
    private static final int PASSES = 4;
    private static final Duration PASS = Duration.ofSeconds(4);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    private ServeBench() {}

    static void run() throws Exception {
        Bench.print(
                "%n| %,d schemas | Start-up s | By ID a second | Latest of a subject | By subject and schema | Peak RSS MiB |",
                SCHEMAS);
        Bench.print("|---|--:|--:|--:|--:|--:|");
        long start = System.nanoTime();
        try (ApicurioRegistry peer = new ApicurioRegistry(List.of())) {
            double startUp = secondsSince(start);
            int[] ids = IntStream.range(0, SCHEMAS)
                    .map(n -> peer.register(subject(n), schema(n)))
                    .toArray();
            measure("Apicurio, in memory", peer, startUp, n -> ids[n]);
        }
        Path folder = Sandbox.newFolder("catalog");
        try (SchemaCatalog catalog = SchemaCatalog.open(Map.of("schema.catalog.url", folder.toString()));
                S3Server s3 = S3Server.forMeasuring()) {
            SchemaCreator creator = new SchemaCreator(catalog.registry(SchemaCatalog.STANDALONE));
            IntStream.range(0, SCHEMAS).forEach(n -> creator.create(schema(n), n + 1, subject(n)));
            serve("Landfall, a folder", folder.toString(), Map.of());
            serve("Landfall, S3Proxy", upload(folder, s3), s3.settings());
        } finally {
            Sandbox.deleteTree(folder);
        }
    }

    private static String subject(int n) {
        return "topic" + n + "-value";
    }

    private static String schema(int n) {
        SchemaBuilder.FieldAssembler<Schema> fields =
                SchemaBuilder.record("Event" + n + "x").fields();
        IntStream.range(0, 12).forEach(field -> fields.optionalString("field" + field));
        return fields.endRecord().toString();
    }

    private static String upload(Path folder, S3Server s3) throws IOException {
        String bucket = s3.newBucket();
        try (Stream<Path> files = Files.walk(folder)) {
            SeveralAtOnce.map(
                    files.filter(Files::isRegularFile).toList(),
                    file -> s3.client()
                            .putObject(
                                    request -> request.bucket(bucket).key("schemas/" + folder.relativize(file)), file));
        }
        return "s3://" + bucket + "/schemas";
    }

    private static void serve(String name, String catalog, Map<String, String> settings) throws Exception {
        Path config = Sandbox.writeProperties(Sandbox.newFolder("config").resolve("serve.properties"), settings);
        List<String> landfall = ServerProcess.java(
                List.of("-Xmx384m"), "-cp", System.getProperty("java.class.path"), Main.class.getName());
        long start = System.nanoTime();
        try (ServeProcess server = new ServeProcess(landfall, List.of("--catalog", catalog, "--config", config))) {
            ask(request(server, "/schemas/ids/1").build(), 0);
            measure(name, server, secondsSince(start), n -> n + 1);
        }
    }

    private static void measure(String name, TestRegistry server, double startUp, IntUnaryOperator idOf)
            throws Exception {
        double byId = rate(n -> request(server, "/schemas/ids/" + idOf.applyAsInt(n)));
        double latest = rate(n -> request(server, "/subjects/" + subject(n) + "/versions/latest"));
        double bySchema = rate(n -> request(server, "/subjects/" + subject(n))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(
                        JSON.createObjectNode().put("schema", schema(n)).toString())));
        Bench.print(
                "| %s | %.1f | %,.0f | %,.0f | %,.0f | %d |",
                name, startUp, byId, latest, bySchema, ProcessUsage.peakResidentBytes(server.pid()) >> 20);
    }

    private static HttpRequest.Builder request(TestRegistry server, String path) {
        return HttpRequest.newBuilder(URI.create(server.url() + path));
    }

    /** The median pass, after one that warms up. */
    private static double rate(IntFunction<HttpRequest.Builder> requests) throws Exception {
        List<HttpRequest> prepared = IntStream.range(0, SCHEMAS)
                .mapToObj(n -> requests.apply(n).build())
                .toList();
        double[] rates = new double[PASSES];
        for (int pass = 0; pass < PASSES; pass++) {
            long start = System.nanoTime();
            long answers = SeveralAtOnce.map(
                            IntStream.range(0, CLIENTS).boxed().toList(),
                            client -> askUntil(start + PASS.toNanos(), prepared),
                            (done, total) -> {})
                    .stream()
                    .mapToLong(Long::longValue)
                    .sum();
            rates[pass] = answers / secondsSince(start);
        }
        return Spread.of(Arrays.stream(rates).skip(1)).median();
    }

    private static long askUntil(long endNanos, List<HttpRequest> requests) {
        long answers = 0;
        for (; System.nanoTime() < endNanos; answers++) {
            int n = ThreadLocalRandom.current().nextInt(SCHEMAS);
            ask(requests.get(n), n);
        }
        return answers;
    }

    private static void ask(HttpRequest request, int n) {
        HttpResponse<String> reply = Sandbox.unchecked(() -> HTTP.send(request, HttpResponse.BodyHandlers.ofString()));
        if (reply.statusCode() != 200 || !reply.body().contains("Event" + n + "x")) {
            throw new IllegalStateException(request + " gave " + reply.body());
        }
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}
