package dev.landfall.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.kafka.common.TopicPartition;

/**
 * A distributed Connect worker in its own JVM: Kafka's jars on the class path, the unzipped archive in {@code
 * plugin.path}. Use {@code ConnectWorker.shared()} and delete your connectors, or, for one to kill or tune, {@code
 * ConnectWorker.builder(broker).heap("512m").start()}. Converters default to {@code ByteArrayConverter}.
 */
public final class ConnectWorker implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static ConnectWorker shared;

    private final String url;
    private final int jmxPort;
    private final Path log;
    private final List<String> command;
    private volatile ServerProcess process;

    private ConnectWorker(String url, Path log, List<String> command, int jmxPort) {
        this.jmxPort = jmxPort;
        this.url = url;
        this.log = log;
        this.command = command;
        restartProcess();
    }

    /** It also has Debezium's connectors for PostgreSQL and MySQL. */
    public static synchronized ConnectWorker shared() {
        if (shared == null) {
            shared = builder(KafkaBroker.shared())
                    .plugin(Downloads.folder("debezium"))
                    .plugin(Downloads.folder("debezium-mysql"))
                    .jmx()
                    .start();
        }
        return shared;
    }

    public static Builder builder(KafkaBroker broker) {
        return new Builder(broker);
    }

    public String url() {
        return url;
    }

    /** Creates a connector, or replaces its settings. Returns once it has a status. */
    public void create(String name, Map<String, String> settings) {
        rest("PUT", "/connectors/" + name + "/config", settings);
        process.await("the status of " + name, () -> status(name).has("connector"));
    }

    /** The errors of {@code config/validate}, by key. */
    public Map<String, List<String>> validate(Map<String, String> settings) {
        Map<String, String> named = new HashMap<>(settings);
        named.putIfAbsent("name", "validated");
        String path = "/connector-plugins/" + settings.get("connector.class") + "/config/validate";
        Map<String, List<String>> errors = new TreeMap<>();
        for (JsonNode config : rest("PUT", path, named).path("configs")) {
            JsonNode value = config.path("value");
            value.path("errors")
                    .forEach(error -> errors.computeIfAbsent(value.path("name").asText(), key -> new ArrayList<>())
                            .add(error.asText()));
        }
        return errors;
    }

    public JsonNode status(String name) {
        return rest("GET", "/connectors/" + name + "/status", null);
    }

    /** The stack traces of the connector and its tasks: empty unless one has failed. */
    public String trace(String name) {
        return String.join("\n", status(name).findValuesAsText("trace"));
    }

    /** Waits for the connector and exactly {@code tasks} tasks to run. Fails with the trace if one fails. */
    public void awaitRunning(String name, int tasks) {
        AtomicReference<JsonNode> status = new AtomicReference<>();
        process.await(name + " to run", () -> {
            status.set(status(name));
            List<String> states = status.get().findValuesAsText("state");
            return states.contains("FAILED")
                    || (states.size() == tasks + 1 && states.stream().allMatch("RUNNING"::equals));
        });
        if (status.get().findValuesAsText("state").contains("FAILED")) {
            throw new AssertionError(name + " failed: " + status.get().findValuesAsText("trace"));
        }
    }

    /** Waits for the connector or a task to fail, and gives the trace. */
    public String awaitFailed(String name) {
        process.await(name + " to fail", () -> !trace(name).isEmpty());
        return trace(name);
    }

    /** Returns once the connector is stopped and has no tasks, as the offsets API demands. */
    public void stop(String name) {
        rest("PUT", "/connectors/" + name + "/stop", null);
        process.await(
                name + " to stop", () -> status(name).findValuesAsText("state").equals(List.of("STOPPED")));
    }

    public void resume(String name) {
        rest("PUT", "/connectors/" + name + "/resume", null);
    }

    /** Restarts the connector and all its tasks. */
    public void restart(String name) {
        rest("POST", "/connectors/" + name + "/restart?includeTasks=true", null);
    }

    public void delete(String name) {
        rest("DELETE", "/connectors/" + name, null);
    }

    public JsonNode offsets(String name) {
        return rest("GET", "/connectors/" + name + "/offsets", null).path("offsets");
    }

    public void alterOffsets(String name, Map<TopicPartition, Long> offsets) {
        List<Object> entries = new ArrayList<>();
        offsets.forEach((partition, offset) -> entries.add(Map.of(
                "partition", Map.of("kafka_topic", partition.topic(), "kafka_partition", partition.partition()),
                "offset", Map.of("kafka_offset", offset))));
        rest("PATCH", "/connectors/" + name + "/offsets", Map.of("offsets", entries));
    }

    public void resetOffsets(String name) {
        rest("DELETE", "/connectors/" + name + "/offsets", null);
    }

    /** Any REST call; {@code body} may be null. Waits out a rebalance, and throws the worker's reply if it refuses. */
    public JsonNode rest(String method, String path, Object body) {
        String json = body == null ? "" : Sandbox.unchecked(() -> JSON.writeValueAsString(body));
        AtomicReference<HttpResponse<String>> last = new AtomicReference<>();
        process.await(method + " " + path, () -> {
            last.set(Sandbox.http(method, url + path, json));
            return last.get().statusCode() < 409 || !last.get().body().matches("(?is).*(rebalanc|momentarily).*");
        });
        HttpResponse<String> reply = last.get();
        if (reply.statusCode() >= 300) {
            throw new IllegalStateException(method + " " + path + " gave " + reply.statusCode() + ": " + reply.body());
        }
        return Sandbox.unchecked(() -> JSON.readTree(reply.body()));
    }

    /** The sum of an attribute over the beans that match a pattern. Needs {@link Builder#jmx}. */
    public long metric(String beans, String attribute) {
        return Sandbox.unchecked(() -> {
            String address = "service:jmx:rmi:///jndi/rmi://" + Sandbox.HOST + ":" + jmxPort + "/jmxrmi";
            try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address))) {
                MBeanServerConnection server = connector.getMBeanServerConnection();
                long sum = 0;
                for (ObjectName bean : server.queryNames(new ObjectName(beans), null)) {
                    sum += ((Number) server.getAttribute(bean, attribute)).longValue();
                }
                return sum;
            }
        });
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Everything logged so far, across restarts. */
    public String log() {
        return process.log();
    }

    /** {@code kill -9}. */
    public void kill() {
        process.close();
    }

    /** SIGTERM, and waits for the exit. */
    public void shutDown() {
        process.stop();
    }

    public void freeze() {
        process.signal("STOP");
    }

    public void thaw() {
        process.signal("CONT");
    }

    /** Kills the JVM if it runs, starts another on the same port, and waits until it has joined its cluster. */
    public void restartProcess() {
        if (process != null) {
            kill();
        }
        process = new ServerProcess(log, command);
        process.await(
                "the worker", () -> Sandbox.http("GET", url + "/health", "").statusCode() == 200);
    }

    @Override
    public void close() {
        kill();
    }

    /** Each {@link #start} gives another worker of the same cluster. */
    public static final class Builder {
        private final Map<String, String> properties = new HashMap<>();
        private final List<String> plugins = new ArrayList<>();
        private final List<String> flags = new ArrayList<>();
        private List<String> tuning = ServerProcess.QUICK_START;
        private List<String> prefix = List.of();
        private Path javaHome = Path.of(System.getProperty("java.home"));
        private String version = "4.4";
        private String heap = "768m";
        private int jmxPort;

        private Builder(KafkaBroker broker) {
            String bytes = "org.apache.kafka.connect.converters.ByteArrayConverter";
            property("bootstrap.servers", broker.bootstrapServers());
            property("key.converter", bytes).property("value.converter", bytes);
            property("plugin.discovery", "service_load");
            property("offset.flush.interval.ms", "1000");
            property("scheduled.rebalance.max.delay.ms", "0");
            property("offset.storage.partitions", "1").property("status.storage.partitions", "1");
            groupId("cluster-" + UUID.randomUUID());
        }

        /** "4.4" or "3.9". Only 3.9 has the FileStream connectors. */
        public Builder kafkaVersion(String version) {
            this.version = version;
            return this;
        }

        public Builder javaHome(Path javaHome) {
            this.javaHome = javaHome;
            return this;
        }

        public Builder heap(String size) {
            this.heap = size;
            return this;
        }

        public Builder jvmFlags(String... more) {
            flags.addAll(List.of(more));
            return this;
        }

        /** Opens JMX on the loopback address, for one worker. */
        public Builder jmx() {
            jmxPort = Sandbox.freePort();
            String remote = "-Dcom.sun.management.jmxremote.";
            return jvmFlags(
                    remote + "host=" + Sandbox.HOST,
                    remote + "port=" + jmxPort,
                    remote + "rmi.port=" + jmxPort,
                    remote + "authenticate=false",
                    remote + "ssl=false",
                    "-Djava.rmi.server.hostname=" + Sandbox.HOST);
        }

        /** The JVM's own choice of compiler and collector, for measurements and heavy loads. */
        public Builder fullSpeed() {
            tuning = List.of();
            return this;
        }

        public Builder property(String key, String value) {
            properties.put(key, value);
            return this;
        }

        /** Adds the jars of one plugin, such as a {@link Downloads#folder}. */
        public Builder plugin(Path jars) {
            Path parent = Sandbox.newFolder("plugin");
            Sandbox.unchecked(
                    () -> Files.createSymbolicLink(parent.resolve(jars.getFileName()), jars.toAbsolutePath()));
            plugins.add(parent.toString());
            return this;
        }

        public Builder groupId(String group) {
            for (String store : List.of("config", "offset", "status")) {
                property(store + ".storage.topic", group + "-" + store);
                property(store + ".storage.replication.factor", "1");
            }
            return property("group.id", group);
        }

        /** A command that ends by {@code exec}, such as {@code "prlimit", "--nofile=1024"}. */
        public Builder commandPrefix(String... words) {
            prefix = List.of(words);
            return this;
        }

        public ConnectWorker start() {
            Path folder = Sandbox.newFolder("connect");
            String url = "http://" + Sandbox.HOST + ":" + Sandbox.freePort();
            List<String> pluginPath = new ArrayList<>(plugins);
            pluginPath.add(0, Downloads.pluginPath().toString());
            Map<String, String> all = new HashMap<>(properties);
            all.put("listeners", url);
            all.putIfAbsent("plugin.path", String.join(",", pluginPath));
            Path file = Sandbox.writeProperties(folder.resolve("worker.properties"), all);
            List<String> jvm = new ArrayList<>(tuning);
            jvm.addAll(List.of("-Xmx" + heap, "-Djava.io.tmpdir=" + folder));
            jvm.addAll(flags);
            List<String> command = new ArrayList<>(prefix);
            command.addAll(ServerProcess.java(
                    javaHome,
                    jvm,
                    "-cp",
                    Downloads.classPath("connect-" + version),
                    "org.apache.kafka.connect.cli.ConnectDistributed",
                    file.toString()));
            return new ConnectWorker(url, folder.resolve("connect.log"), command, jmxPort);
        }
    }
}
