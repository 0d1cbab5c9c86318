package dev.landfall.cli;

import static dev.landfall.converter.Messages.converter;
import static dev.landfall.converter.Messages.json;
import static dev.landfall.converter.Messages.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.converter.StubServer;
import dev.landfall.converter.StubServer.Reply;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each context of a Confluent registry counts its own IDs. The tests' real registry has none, so a stub plays them. */
class ImportContextsTest {
    private static final String EU_1 = "{'subject':':.eu:t-value','id':1,'version':1,'schema':'\\'string\\''}";
    private static final String EU_3 = "{'subject':':.eu:e','id':3,'version':1,"
            + "'schema':'{\\'type\\':\\'enum\\',\\'name\\':\\'E\\',\\'symbols\\':[\\'X\\']}'}";
    private static final Map<String, String> REPLIES = Map.ofEntries(
            Map.entry("/subjects", "[':.eu:e',':.eu:t-value','list','t-value']"),
            Map.entry("/subjects/t-value/versions/1", "{'subject':'t-value','id':1,'version':1,'schema':'\\'int\\''}"),
            Map.entry(
                    "/subjects/list/versions/1",
                    "{'subject':'list','id':2,'version':1,'schema':'{\\'type\\':\\'array\\',\\'items\\':\\'E\\'}',"
                            + "'references':[{'name':'E','subject':':.eu:e','version':1}]}"),
            Map.entry("/subjects/:.eu:t-value/versions/1", EU_1),
            Map.entry("/subjects/:.eu:e/versions/1", EU_3),
            Map.entry("/schemas/ids/3", EU_3),
            Map.entry("/schemas/ids/3/versions", "[{'subject':':.eu:e','version':1}]"),
            Map.entry("/contexts/.eu/subjects", "[':.eu:e',':.eu:t-value']"));

    @AutoClose
    private final StubServer server = new StubServer(request -> {
        String path = URLDecoder.decode(request.target().split("\\?")[0], StandardCharsets.UTF_8);
        String reply = REPLIES.getOrDefault(path, REPLIES.get(path.replace("/contexts/.eu", "")));
        return reply == null && !path.endsWith("/versions")
                ? StubServer.NO_SCHEMA
                : new Reply(200, reply == null ? "[1]" : json(reply));
    });

    @TempDir
    Path catalog;

    ImportContextsTest() throws IOException {}

    private Cli importing(String urlEnd, String flags) {
        return Cli.run(Stream.concat(
                        Stream.of("schema", "import", "--catalog", catalog, "--from", server.url() + urlEnd),
                        Stream.of(flags.split(" ")))
                .toArray());
    }

    private List<String> listed() {
        return Cli.run("schema", "list", "--catalog", catalog)
                .result()
                .lines()
                .skip(1)
                .map(line -> line.replaceAll(" +", " "))
                .toList();
    }

    @Test
    void takesTheDefaultContextAndNamesTheOthers() {
        Cli run = importing("", "--all");

        assertThat(run.result().lines()).containsExactly("1", "2");
        assertThat(run.err()).contains("Left out the context .eu: import it with --context .eu");
        assertThat(listed()).containsExactly("confluent 1 t-value 1 int", "confluent 2 list 1 array");
    }

    @Test
    void aTypeFromAnotherContextIsWrittenOutAndTakesNoId() {
        for (int time = 0; time < 2; time++) {
            assertThat(importing("", "--subject list --version 1").result()).isEqualTo("2");
        }

        assertThat(converter(Map.of("schema.catalog.url", catalog.toString(), "schema.registry.name", "confluent"))
                        .toConnectData("t", message(2, "020000"))
                        .value())
                .hasToString("[X]");
    }

    @ParameterizedTest
    @CsvSource({"'', --all --context .eu", "/, --all --context eu", "'', --all --context :.eu:", "/contexts/.eu/, --all"
    })
    void takesTheContextThatIsAskedFor(String urlEnd, String flags) {
        importing(urlEnd, flags + " --registry eu").result();

        assertThat(listed()).containsExactly("eu 1 t-value 1 string", "eu 3 e 1 E");
    }

    @Test
    void oneRegistryTakesOneContext() {
        importing("", "--subject t-value --version 1").result();

        importing("", "--subject :.eu:e --version 1")
                .assertFails(1, "the registry confluent holds the default context", "--registry");
        importing("", "--id 3 --context .eu").assertFails(1, "holds the default context");
        importing("", "--id 3").assertFails(1, "ID 3 is in the context .eu", "--context .eu");
        assertThat(listed()).containsExactly("confluent 1 t-value 1 int");
    }

    @Test
    void aContextIsNamedOnce() {
        importing("/contexts/.eu", "--all --context .us").assertFails(2, "--from names a context already");
        importing("", "--all --context a/b").assertFails(2, "--context takes a name such as .eu");
    }
}
