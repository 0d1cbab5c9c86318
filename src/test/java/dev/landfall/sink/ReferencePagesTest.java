package dev.landfall.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.converter.LandfallAvroConverter;
import dev.landfall.sink.runtime.Metric;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

/** Keeps the generated part of each reference page equal to the code. With {@code -Ddocs.write} it writes them. */
class ReferencePagesTest {
    private static final String REGENERATE = "mvn -q -Dquick test -Dtest=ReferencePagesTest -Ddocs.write";
    private static final Pattern GENERATED =
            Pattern.compile("(?s)(?<=<!-- generated -->\n).*(?=<!-- end of generated -->)");

    @Test
    void sinkSettings() throws IOException {
        check("sink-settings.md", settings(new LandfallSinkConnector().config()));
    }

    @Test
    void converterSettings() throws IOException {
        check("converter-settings.md", settings(new LandfallAvroConverter().config()));
    }

    @Test
    void sinkMetrics() throws IOException {
        StringBuilder table = new StringBuilder("\n| Attribute | Meaning |\n|---|---|\n");
        for (Metric metric : Metric.values()) {
            table.append(row("`" + metric.attribute + "`", metric.description));
        }
        check("metrics.md", table + "\n");
    }

    @Test
    void everyConverterMetricIsDescribed() throws Exception {
        Method[] getters = Class.forName("dev.landfall.converter.wire.ConverterMetrics$Counters")
                .getMethods();
        assertThat(Files.readString(Path.of("docs/metrics.md")))
                .contains(Stream.of(getters)
                        .map(getter -> "| `" + getter.getName().substring("get".length()) + "` |")
                        .toList());
    }

    private static void check(String name, String generated) throws IOException {
        Path page = Path.of("docs", name);
        Matcher part = GENERATED.matcher(Files.readString(page));
        assertThat(part.find()).as(page + " has its two markers").isTrue();
        if (Boolean.getBoolean("docs.write")) {
            Files.writeString(page, part.replaceFirst(Matcher.quoteReplacement(generated)));
        } else {
            assertThat(part.group())
                    .withFailMessage("%s differs from the code. Run: %s", page, REGENERATE)
                    .isEqualTo(generated);
        }
    }

    private static String settings(ConfigDef definition) {
        Map<String, StringBuilder> groups = new LinkedHashMap<>();
        for (ConfigDef.ConfigKey key : definition.configKeys().values()) {
            groups.computeIfAbsent(
                            Objects.requireNonNullElse(key.group, "General"),
                            group -> new StringBuilder(
                                    "\n## " + group + "\n\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n"))
                    .append(row(
                            "`" + key.name + "`",
                            key.type.name().toLowerCase(Locale.ROOT),
                            defaultOf(key),
                            key.documentation));
        }
        return String.join("", groups.values()) + "\n";
    }

    private static String defaultOf(ConfigDef.ConfigKey key) {
        if (!key.hasDefault()) {
            return "required";
        }
        String text = ConfigDef.convertToString(key.defaultValue, key.type);
        return text == null || text.isEmpty() ? "" : "`" + text + "`";
    }

    private static String row(String... cells) {
        return Stream.of(cells).map(cell -> cell.replace("|", "\\|")).collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
