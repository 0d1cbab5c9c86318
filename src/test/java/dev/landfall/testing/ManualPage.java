package dev.landfall.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page of docs/, or a section of one, so that a test runs the very lines that users copy. */
public record ManualPage(String text) {
    private static final Pattern BLOCK = Pattern.compile("(?s)```\\w*\n(.*?)```");
    private static final Pattern CODE = Pattern.compile("`([^`]*)`");

    /** @param name such as "loading" */
    public static ManualPage named(String name) {
        return new ManualPage(Sandbox.unchecked(() -> Files.readString(Path.of("docs", name + ".md"))));
    }

    /** From a heading to the next one of any level. */
    public ManualPage section(String heading) {
        return Stream.of(text.split("(?m)^##+ "))
                .filter(section -> section.startsWith(heading + "\n"))
                .map(ManualPage::new)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The page has no section " + heading));
    }

    /** The fenced blocks. */
    public List<String> blocks() {
        return BLOCK.matcher(text).results().map(block -> block.group(1)).toList();
    }

    /** A fenced block of {@code key=value} lines. */
    public Map<String, String> settings(int block) {
        Map<String, String> settings = new LinkedHashMap<>();
        blocks().get(block).lines().map(line -> line.split("=", 2)).forEach(pair -> settings.put(pair[0], pair[1]));
        return settings;
    }

    /** The cells of the section's only table, without its head. */
    public List<List<String>> table() {
        return text.lines()
                .filter(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> Stream.of(line.substring(1).split("\\|"))
                        .map(String::trim)
                        .toList())
                .toList();
    }

    /** What a cell has between backticks. */
    public static List<String> code(String cell) {
        return CODE.matcher(cell).results().map(span -> span.group(1)).toList();
    }
}
