package dev.landfall.registry.loader;

import dev.landfall.registry.RegistrySettings;
import dev.landfall.registry.SchemaRegistry;
import dev.landfall.registry.catalog.MirroredRegistry;
import dev.landfall.registry.catalog.SchemaCatalog;
import dev.landfall.registry.confluent.ConfluentRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.common.config.ConfigException;

/** Picks the registry that the settings ask for. */
public final class RegistryLoader {
    private RegistryLoader() {}

    public static SchemaRegistry open(Map<String, ?> settings) {
        RegistrySettings parsed = new RegistrySettings(settings);
        boolean hasCatalog = !parsed.text(RegistrySettings.CATALOG_URL).isEmpty();
        String type = parsed.text(RegistrySettings.TYPE);
        if (type.isEmpty()) {
            boolean hasUrl = !parsed.getList(RegistrySettings.URL).isEmpty();
            if (!hasUrl && !hasCatalog) {
                throw new ConfigException("Set " + RegistrySettings.URL + " to a schema registry, or "
                        + RegistrySettings.CATALOG_URL + " to a folder or S3 prefix of schemas");
            }
            type = hasUrl ? SchemaCatalog.CONFLUENT : SchemaCatalog.STANDALONE;
        }
        SchemaRegistry found = find(type);
        SchemaRegistry registry =
                hasCatalog && found.getClass() == ConfluentRegistry.class ? new MirroredRegistry() : found;
        registry.configure(settings);
        return registry;
    }

    /** Looks in the plugin's own class loader: older workers run a converter under the connector's. */
    private static SchemaRegistry find(String type) {
        List<String> known = new ArrayList<>();
        for (SchemaRegistry registry :
                ServiceLoader.load(SchemaRegistry.class, RegistryLoader.class.getClassLoader())) {
            if (registry.type().equalsIgnoreCase(type)) {
                return registry;
            }
            known.add(registry.type());
        }
        throw new ConfigException(
                RegistrySettings.TYPE,
                type,
                "it must be one of " + known + ", or add your registry's jar to the plugin");
    }
}
