package dev.landfall.base;

import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Type;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/**
 * Adds settings to a {@link ConfigDef}, in the order of the reference pages. A setting starts with its type and ends
 * with {@link Setting#doc}, which adds it:
 *
 * <pre>
 * settings.integer("proxy.port", -1).validator(between(-1, 65_535)).doc("The port of `proxy.host`.");
 * </pre>
 */
public final class SettingsBuilder {
    private final ConfigDef definition;
    private @Nullable String group;
    private int order;

    public SettingsBuilder(ConfigDef definition) {
        this.definition = definition;
    }

    /** Puts the settings that follow under a heading. */
    public void group(String heading) {
        group = heading;
    }

    public Setting<String> text(String key, @Nullable String defaultValue) {
        return new Setting<>(key, Type.STRING, defaultValue);
    }

    public Setting<String> requiredText(String key) {
        return new Setting<>(key, Type.STRING, ConfigDef.NO_DEFAULT_VALUE);
    }

    /** Text that Connect hides in logs and in its REST API. It has no default. */
    public Setting<Password> secret(String key) {
        return new Setting<>(key, Type.PASSWORD, null);
    }

    public Setting<List<String>> list(String key, String defaultValue) {
        return new Setting<>(key, Type.LIST, defaultValue);
    }

    public Setting<Boolean> flag(String key, @Nullable Boolean defaultValue) {
        return new Setting<>(key, Type.BOOLEAN, defaultValue);
    }

    public Setting<Integer> integer(String key, int defaultValue) {
        return new Setting<>(key, Type.INT, defaultValue);
    }

    public Setting<Long> number(String key, @Nullable Long defaultValue) {
        return new Setting<>(key, Type.LONG, defaultValue);
    }

    /** A setting that is being defined, whose parsed value is a {@code T}. Its importance is low unless it is given. */
    public final class Setting<T> {
        private final String key;
        private final Type type;
        private final @Nullable Object defaultValue;
        private Importance importance = Importance.LOW;
        private ConfigDef.@Nullable Validator validator;
        private String title;
        private String docEnding = "";

        private Setting(String key, Type type, @Nullable Object defaultValue) {
            this.key = key;
            this.type = type;
            this.defaultValue = defaultValue;
            this.title = key;
        }

        public Setting<T> importance(Importance value) {
            importance = value;
            return this;
        }

        /** The name that a user interface shows in place of the key. */
        public Setting<T> title(String value) {
            title = value;
            return this;
        }

        /** Text that follows whatever {@link #doc} is given. */
        public Setting<T> docEnding(String value) {
            docEnding = value;
            return this;
        }

        public Setting<T> validator(ConfigDef.Validator value) {
            validator = value;
            return this;
        }

        /**
         * Validates by parsing. A null is refused too, unless it is the default.
         *
         * @param parser throws an {@link IllegalArgumentException} whose message is the fix
         */
        @SuppressWarnings("unchecked")
        public Setting<T> check(Consumer<T> parser) {
            return validator((name, value) -> {
                if (value == null && defaultValue != null) {
                    throw new ConfigException(
                            name + " needs a valid value; remove it to get the default, " + defaultValue);
                }
                try {
                    if (value != null) {
                        parser.accept((T) value);
                    }
                } catch (IllegalArgumentException e) {
                    throw new ConfigException(name, value, e.getMessage());
                }
            });
        }

        /** Adds the setting, with its text for the reference page. */
        public void doc(String text) {
            int place = group == null ? -1 : order++;
            ConfigDef.Width width = group == null ? ConfigDef.Width.NONE : ConfigDef.Width.MEDIUM;
            definition.define(
                    key, type, defaultValue, validator, importance, text + docEnding, group, place, width, title);
        }
    }
}
