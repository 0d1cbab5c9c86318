package dev.landfall.sink.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.storage.Converter;

/** Checks the settings of our own converter with the sink's. Connect would only find their faults when a task starts. */
final class ConverterCheck {
    /** Loaded by name, since the sink does not depend on the converter. */
    private static final String OURS = "dev.landfall.converter.LandfallAvroConverter";

    private ConverterCheck() {}

    static List<ConfigValue> faults(Map<String, String> given) {
        List<ConfigValue> faults = new ArrayList<>();
        for (String side : List.of("key.converter", "value.converter")) {
            if (OURS.equals(Objects.requireNonNullElse(given.get(side), "").trim())) {
                String prefix = side + ".";
                Map<String, String> settings = new HashMap<>();
                given.keySet().stream()
                        .filter(key -> key.startsWith(prefix))
                        .forEach(key -> settings.put(key.substring(prefix.length()), given.get(key)));
                problems(settings, side.startsWith("key"))
                        .forEach((key, problem) -> faults.add(new ConfigValue(
                                prefix + key,
                                null,
                                List.of(),
                                List.of(problem + " (The converter's keys begin with " + prefix + ")"))));
            }
        }
        return faults;
    }

    private static Map<String, String> problems(Map<String, String> settings, boolean isKey) {
        try {
            Converter converter = Class.forName(OURS)
                    .asSubclass(Converter.class)
                    .getConstructor()
                    .newInstance();
            Map<String, String> problems =
                    UnknownKeys.problems(settings.keySet(), converter.config().names());
            try {
                converter.configure(settings, isKey);
                ((AutoCloseable) converter).close();
            } catch (ConfigException e) {
                String message = String.valueOf(e.getMessage());
                converter.config().names().stream()
                        .filter(message::contains)
                        .min(Comparator.comparingInt((String key) -> message.indexOf(key))
                                .thenComparing(key -> -key.length()))
                        .or(() -> settings.keySet().stream()
                                .filter(message::contains)
                                .findFirst())
                        .ifPresent(key -> problems.put(key, message));
            }
            return problems;
        } catch (Exception e) {
            throw new IllegalStateException("Cannot check the converter's settings", e);
        }
    }
}
