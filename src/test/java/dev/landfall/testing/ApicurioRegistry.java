package dev.landfall.testing;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real schema registry, in memory. {@code ApicurioRegistry.shared().url()} speaks Confluent's API. */
public final class ApicurioRegistry implements AutoCloseable {
    /** Append it to the URL of a {@code new FaultProxy(registry.port())}. */
    public static final String CONFLUENT_PATH = "/apis/ccompat/v6";

    private static ApicurioRegistry shared;

    private final int port = Sandbox.freePort();
    private final ServerProcess process;

    public ApicurioRegistry() {
        Path folder = Sandbox.newFolder("apicurio");
        Path log = folder.resolve("apicurio.log");
        Path app = Sandbox.unchecked(() -> Files.createDirectory(folder.resolve("app")));
        ServerProcess.atExit(() -> Sandbox.deleteTree(app));
        Path archive = Downloads.file(Downloads.folder("apicurio"), ".tar.gz");
        ServerProcess.run(log, List.of("tar", "-xzf", archive.toString(), "-C", app.toString()));
        process = new ServerProcess(
                log,
                ServerProcess.java(
                        ServerProcess.QUICK_START,
                        "-Xmx384m",
                        "-Dquarkus.http.host=" + Sandbox.HOST,
                        "-Dquarkus.http.port=" + port,
                        "-Dregistry.enable.sentry=false",
                        "-Dregistry.auth.enabled=false",
                        "-jar",
                        Downloads.file(app, "-runner.jar").toString()));
        process.await(
                "the registry",
                () -> Sandbox.http("GET", url() + "/subjects", "").statusCode() == 200);
    }

    public static synchronized ApicurioRegistry shared() {
        if (shared == null) {
            shared = new ApicurioRegistry();
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String url() {
        return "http://" + Sandbox.HOST + ":" + port + CONFLUENT_PATH;
    }

    /** The URL for Apicurio's own serializers. */
    public String nativeUrl() {
        return "http://" + Sandbox.HOST + ":" + port + "/apis/registry/v2";
    }

    /** Registers an Avro schema, and gives its ID. */
    public int register(String subject, String schema) {
        ObjectMapper json = new ObjectMapper();
        String body = json.valueToTree(Map.of("schema", schema)).toString();
        HttpResponse<String> reply = Sandbox.http("POST", url() + "/subjects/" + subject + "/versions", body);
        if (reply.statusCode() != 200) {
            throw new IllegalStateException("The registry gave " + reply.statusCode() + ": " + reply.body());
        }
        return Sandbox.unchecked(() -> json.readTree(reply.body())).get("id").asInt();
    }

    @Override
    public void close() {
        process.close();
    }
}
