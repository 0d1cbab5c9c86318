package dev.landfall.base;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;

/** Parsed settings, in which empty text means that a setting is not given. */
public class SettingValues extends AbstractConfig {
    public SettingValues(ConfigDef definition, Map<String, ?> settings) {
        super(definition, settings, false);
    }

    /** A string or password setting; empty if it is not set. */
    public String text(String key) {
        Object value = values().get(key);
        return value instanceof Password password ? password.value() : value == null ? "" : value.toString();
    }

    public String required(String key, String because) {
        if (text(key).isEmpty()) {
            throw new ConfigException(key + " must be set, because " + because);
        }
        return text(key);
    }

    public String choice(String key, String... allowed) {
        String value = text(key).toUpperCase(Locale.ROOT);
        if (!value.isEmpty() && !List.of(allowed).contains(value)) {
            throw new ConfigException(key, text(key), "it must be one of " + String.join(", ", allowed));
        }
        return value;
    }
}
