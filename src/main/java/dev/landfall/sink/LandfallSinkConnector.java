package dev.landfall.sink;

import dev.landfall.commit.ConnectorState;
import dev.landfall.sink.config.SettingNames;
import dev.landfall.sink.config.SinkConfig;
import dev.landfall.sink.config.SinkDefinition;
import dev.landfall.sink.config.Validation;
import dev.landfall.sink.runtime.Environment;
import dev.landfall.sink.runtime.WorkerEnvironment;
import dev.landfall.store.ConditionalWriteProbe;
import dev.landfall.store.ObjectKeys;
import dev.landfall.store.RetryingStore;
import dev.landfall.store.s3.S3Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkConnector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lands records in S3 or a folder as CSV, JSON or Parquet, each exactly once. */
public final class LandfallSinkConnector extends SinkConnector {
    static final String VERSION =
            Objects.requireNonNullElse(LandfallSinkConnector.class.getPackage().getImplementationVersion(), "unknown");

    private static final Logger LOG = LoggerFactory.getLogger(LandfallSinkConnector.class);

    private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";
    private static final String PROBES = ObjectKeys.STATE_FOLDER + "probes/";

    /** Somebody is waiting for the answer to a REST request. */
    private static final long ALTER_TIMEOUT_MILLIS = 20_000;

    private final Function<SinkConfig, Environment> environments;
    private Map<String, String> settings = Map.of();

    public LandfallSinkConnector() {
        this(WorkerEnvironment::new);
    }

    LandfallSinkConnector(Function<SinkConfig, Environment> environments) {
        this.environments = environments;
    }

    @Override
    public String version() {
        return VERSION;
    }

    @Override
    public ConfigDef config() {
        return SinkDefinition.create();
    }

    @Override
    public Config validate(Map<String, String> given) {
        return Validation.of(given);
    }

    @Override
    public void start(Map<String, String> given) {
        SinkConfig config = new SinkConfig(given);
        settings = new HashMap<>(given);
        warnOfWhatConnectLoses(config.connector());
        warnOfSchemalessJson(config.connector());
        if (S3Settings.from(config).conditionalWrites()) {
            withTarget(
                    config,
                    config.getLong(SettingNames.OUTAGE_TIMEOUT),
                    LandfallSinkConnector::requireConditionalWrites);
        }
    }

    private static void requireConditionalWrites(RetryingStore target) {
        if (!target.retrier().get(() -> ConditionalWriteProbe.run(target.store(), PROBES))) {
            throw new ConnectException("The store at " + target.store().location() + " does not honour conditional"
                    + " writes, which exactly-once landing needs. Use one that does, or accept the risk with"
                    + " s3.conditional.writes=false and tasks.max=1.");
        }
    }

    private void warnOfWhatConnectLoses(String connector) {
        if (!has("consumer.override.isolation.level", "read_committed")) {
            LOG.warn(
                    "{} does not set consumer.override.isolation.level=read_committed. Unless the worker does, records"
                            + " of aborted transactions will land.",
                    connector);
        }
        if (has("value.converter", JSON_CONVERTER)
                && !has("value.converter.schemas.enable", "false")
                && !has("value.converter.replace.null.with.default", "false")) {
            LOG.warn(
                    "{} does not set value.converter.replace.null.with.default=false, so JsonConverter will turn a"
                            + " null into its field's default before the sink sees it.",
                    connector);
        }
    }

    private void warnOfSchemalessJson(String connector) {
        if (has("value.converter", JSON_CONVERTER) && has("value.converter.schemas.enable", "false")) {
            LOG.warn(
                    "{} reads JSON with JsonConverter, which changes numbers that fit no long or double before the sink"
                            + " sees them. ByteArrayConverter with input.parse.json=true keeps every digit.",
                    connector);
        }
    }

    private boolean has(String key, String value) {
        return value.equalsIgnoreCase(
                Objects.requireNonNullElse(settings.get(key), "").trim());
    }

    @Override
    public Class<? extends Task> taskClass() {
        return LandfallSinkTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        List<Map<String, String>> configs = new ArrayList<>();
        for (int task = 0; task < maxTasks; task++) {
            Map<String, String> config = new HashMap<>(settings);
            config.put(SettingNames.TASK_ID, Integer.toString(task));
            configs.add(config);
        }
        return configs;
    }

    /** Raises the partitions' generation, so that everything from the new offsets lands again. */
    @Override
    public boolean alterOffsets(Map<String, String> given, Map<TopicPartition, Long> offsets) {
        SinkConfig config = new SinkConfig(given);
        Map<String, List<Integer>> partitions = offsets.keySet().stream()
                .collect(Collectors.groupingBy(
                        TopicPartition::topic, Collectors.mapping(TopicPartition::partition, Collectors.toList())));
        withTarget(
                config, ALTER_TIMEOUT_MILLIS, target -> ConnectorState.raise(target, config.connector(), partitions));
        return true;
    }

    private void withTarget(SinkConfig config, long outageTimeoutMillis, Consumer<RetryingStore> action) {
        Environment environment = environments.apply(config);
        try {
            action.accept(RetryingStore.of(environment.store(), environment, outageTimeoutMillis));
        } finally {
            environment.stop();
        }
    }

    @Override
    public void stop() {}
}
