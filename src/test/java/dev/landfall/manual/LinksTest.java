package dev.landfall.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LinksTest {
    private static final Path README = Path.of("README.md");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(README),
                            docs.filter(file -> file.toString().endsWith(".md")))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyRelativeLinkLeadsToItsFileAndHeading(Path page) throws IOException {
        for (String link : find(RELATIVE_LINK, page)) {
            String[] fileAndAnchor = link.split("#", 2);
            Path target = fileAndAnchor[0].isEmpty() ? page : page.resolveSibling(fileAndAnchor[0]);

            assertThat(target).as("%s links to %s", page, link).exists();
            if (fileAndAnchor.length == 2) {
                assertThat(find(HEADING, target).stream().map(LinksTest::anchor))
                        .as("%s links to %s", page, link)
                        .contains(fileAndAnchor[1]);
            }
        }
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(find(RELATIVE_LINK, README).stream().map(Path::of))
                .containsAll(
                        pages().stream().filter(page -> !page.equals(README)).toList());
    }

    /** The first group of each match outside fenced blocks. */
    private static List<String> find(Pattern pattern, Path page) throws IOException {
        String prose = Files.readString(page).replaceAll("(?s)```.*?```", "");
        return pattern.matcher(prose).results().map(match -> match.group(1)).toList();
    }

    /** As GitHub makes it: "The `.dfm` file" is {@code the-dfm-file}. */
    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }
}
