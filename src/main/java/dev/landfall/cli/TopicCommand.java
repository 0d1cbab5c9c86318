package dev.landfall.cli;

import dev.landfall.registry.RegistrySettings;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A subcommand that works on one topic, with schemas from a catalog or a registry. */
abstract class TopicCommand extends Subcommand {
    /** Kafka's own minute is a long wait to learn of a typing mistake. */
    static final int BROKER_TIMEOUT_MILLIS = 15_000;

    @Option(names = "--bootstrap-server", required = true, paramLabel = "HOST:PORT", description = "The Kafka brokers.")
    String brokers = "";

    @Option(names = "--topic", required = true, paramLabel = "NAME", description = "The topic.")
    String topic = "";

    @Option(names = "--catalog", paramLabel = "C", description = CATALOG_HELP)
    private @Nullable String catalog;

    @Option(
            names = "--registry",
            paramLabel = "NAME",
            description = "The registry within the catalog (default: standalone).")
    private @Nullable String registry;

    @Option(names = "--registry-url", paramLabel = "URL", description = "A Confluent registry, in place of --catalog.")
    private @Nullable String url;

    final Map<String, Object> registrySettings() {
        if ((catalog == null) == (url == null) || (registry != null && catalog == null)) {
            throw wrongUsage("Give either --catalog, perhaps with --registry, or --registry-url");
        }
        Map<String, Object> settings = settings();
        settings.put(RegistrySettings.CATALOG_URL, catalog == null ? "" : storeUrl(catalog));
        settings.put(RegistrySettings.URL, url == null ? "" : registryUrl(url));
        if (registry != null) {
            settings.put(RegistrySettings.NAME, registry);
        }
        return settings;
    }

    final Map<String, Object> kafkaSettings() {
        Map<String, Object> settings = settings();
        settings.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, brokers);
        return settings;
    }

    final String brokerHint() {
        return " Check that " + brokers + " is a broker, the security settings in --config, and the topic's name.";
    }
}
