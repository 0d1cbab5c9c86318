package dev.landfall.cli;

import static dev.landfall.converter.Messages.json;
import static dev.landfall.converter.Messages.record;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchemaCommandsTest {
    private static final String A = record("{'name':'a','type':'int','doc':'gr\u00f6\u00dfe'}");
    private static final String A_AND_B = record("{'name':'a','type':'int'},{'name':'b','type':'int'}");

    @TempDir
    Path catalog;

    @TempDir
    Path other;

    private static Cli schema(String command, Path catalog, Object... more) {
        return Cli.run(Stream.concat(Stream.of("schema", command, "--catalog", catalog), Stream.of(more))
                .toArray());
    }

    private Cli create(String text, Object... more) {
        return schema(
                "create",
                catalog,
                Stream.concat(Stream.of("--json", text), Stream.of(more)).toArray());
    }

    @Test
    void idsAreUniquePerRegistryAndNeverChangeMeaning() {
        assertThat(create(A).result()).isEqualTo("1");
        assertThat(create("\"int\"", "--id", 40).result()).isEqualTo("40");
        assertThat(create(A_AND_B).result()).isEqualTo("41");
        assertThat(create(" {\"type\": \"int\"} ").result()).isEqualTo("40");
        assertThat(create("\"long\"", "--registry", "team").result()).isEqualTo("1");
        create("\"long\"", "--id", 1).assertFails(1, "ID 1 is taken by another schema");
        create("\"long\"", "--id", 0).assertFails(1, "between 1 and 2147483647");
        create("{\"type\":\"lng\"}").assertFails(1, "not a valid Avro schema", "lng");
        create(record("{'name':'a','type':'int','default':'x'}")).assertFails(1, "Invalid default for field a");
        create(json("{'type':'bytes','logicalType':'decimal','precision':9,'scale':'2'}"))
                .assertFails(1, "scale must be a whole number without quotes, not \"2\"");
        create("{\"type\":\"int\",\n}").assertFails(1, "not valid JSON at line 2, column 1");
        create("\"long\"", "--registry", "../out").assertFails(1, "use letters, digits");
        create("\"long\"", "--registry", "confluent").assertFails(1, "holds imported schemas");
        create("\"long\"", "--id", Integer.MAX_VALUE).result();
        create("\"float\"").assertFails(1, "give a free one with --id");
    }

    @ParameterizedTest
    @CsvSource({"BACKWARD, 1, 0", "FORWARD, 0, 1", "FULL, 1, 1", "none, 0, 0"})
    void checksANewVersion(String mode, int addingAField, int removingOne) {
        Cli.run("registry", "set", "--catalog", catalog, "standalone", "--compatibility", mode)
                .result();
        create(A, "--subject", "grows").result();
        create(A_AND_B, "--subject", "../shrinks").result();

        assertThat(create(A_AND_B, "--subject", "grows").exitCode()).isEqualTo(addingAField);
        assertThat(create(A, "--subject", "../shrinks").exitCode()).isEqualTo(removingOne);
    }

    @Test
    void aRefusedVersionTakesNoId() {
        create(A, "--subject", "s").result();
        create(A_AND_B, "--subject", "s").assertFails(1, "the field b is in only one of them and has no default");

        assertThat(schema("list", catalog).result().lines().map(line -> line.replaceAll(" +", " ")))
                .containsExactly("REGISTRY ID SUBJECT VERSION NAME", "standalone 1 s 1 R");
    }

    @Test
    void listsAndShows() {
        create(A, "--subject", "a/b c").result();
        create("\"int\"", "--registry", "team").result();

        assertThat(schema("list", catalog, "--json").result().replaceAll("\\s*([:,{}\\[\\]])\\s*", "$1"))
                .isEqualTo(json("[{'registry':'standalone','id':1,'subject':'a/b c','version':1,'name':'R'},"
                        + "{'registry':'team','id':1,'subject':null,'version':null,'name':'int'}]"));
        assertThat(schema("list", catalog, "--registry", "team").result()).doesNotContain("standalone");
        assertThat(schema("show", catalog, 1).result().replaceAll("\\s", "")).isEqualTo(A);
        schema("show", catalog, 2).assertFails(1, "2.avsc");
        schema("list", catalog.resolve("typo")).assertFails(1, "there is no catalog at");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aSchemaIsTheSameHoweverItWasSaved(String charset) throws IOException {
        create(A).result();
        String reply = JsonNodeFactory.instance
                .objectNode()
                .put("id", 9)
                .put("schema", A)
                .toString();
        for (String text :
                List.of(A, "\uFEFF" + A, "\r\n\r\n" + A.replace(",", ",\r\n") + "\r\n\r\n", "\uFEFF" + reply)) {
            Path file = Files.writeString(other.resolve("a.avsc"), text, Charset.forName(charset));

            assertThat(schema("create", catalog, file).result()).isEqualTo("1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"9.0", "9.00", "9e0", "9E+0", "90e-1", "0.9e1"})
    void aWholeNumberIsTheSameHoweverItIsSpelt(String nine) {
        String schema = record("{'name':'a','type':['null',{'type':'array','items':{'type':'map','values':"
                + "{'type':'bytes','logicalType':'decimal','precision':N,'scale':N,'connect.version':N}}}]},"
                + "{'name':'b','type':{'type':'fixed','name':'F','size':N,'logicalType':'decimal','precision':N}}");

        assertThat(create(schema.replace(":N", ":" + nine)).result()).isEqualTo("1");
        assertThat(create(schema.replace(":N", ":9")).result()).isEqualTo("1");
        assertThat(catalog.resolve("standalone/1.avsc")).content().doesNotContainPattern("\\d[.eE]");
    }

    @Test
    void defaultsAndOwnPropertiesAreComparedByValueAndStoredAsGiven() {
        String schema = record("{'name':'a','type':{'type':'double','scale':%s},'default':%s}");

        assertThat(create(schema.formatted("2.0", "0.0")).result()).isEqualTo("1");
        assertThat(create(schema.formatted("2", "0")).result()).isEqualTo("1");
        assertThat(create(schema.formatted("2", "-0.0")).result()).isEqualTo("2");
        assertThat(create(schema.formatted("2.5", "0")).result()).isEqualTo("3");
        assertThat(catalog.resolve("standalone/1.avsc")).content().contains("\"scale\" : 2.0");
    }

    @Test
    void aFileThatHoldsAFractionKeepsItsId() throws IOException {
        String schema = json("{'type':'bytes','logicalType':'decimal','precision':%s}");
        Files.writeString(
                Files.createDirectory(catalog.resolve("standalone")).resolve("4.avsc"), schema.formatted("9.0"));

        assertThat(create(schema.formatted("9")).result()).isEqualTo("4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'bytes','logicalType':'decimal','precision':9.5}   | precision must be a whole number
            {'type':'bytes','logicalType':'decimal','precision':1e10}  | precision must be a whole number
            {'type':'bytes','logicalType':'decimal','precision':'9'}   | precision must be a whole number
            {'type':'fixed','name':'F','size':2.5}                     | Invalid or no size
            {'type':'fixed','name':'F','size':'2'}                     | Invalid or no size
            'int','default':1.0                                        | Invalid default for field a
            'long','default':1e3                                       | Invalid default for field a
            """)
    void refusesANumberThatIsNotWhole(String type, String reason) {
        create(record("{'name':'a','type':" + type + "}")).assertFails(1, reason);
    }

    @Test
    void refusesFilesThatItCannotReadExactly() throws IOException {
        schema("create", catalog, Files.writeString(other.resolve("a"), A, StandardCharsets.ISO_8859_1))
                .assertFails(1, "save it as UTF-8");
        schema("create", catalog, Files.writeString(other.resolve("b"), "")).assertFails(1, "not a valid Avro schema");
        schema("create", catalog, Files.writeString(other.resolve("c"), A + A_AND_B))
                .assertFails(1, "not a valid Avro schema");
        schema("create", catalog, other.resolve("d")).assertFails(1, "no such file");
    }

    @Test
    void anUpdateSetMovesTrackedRegistriesAndIsRepeatable() {
        create(A, "--subject", "s", "--id", 7).result();
        create("\"int\"", "--registry", "scratch").result();
        Cli.run("registry", "set", "--catalog", catalog, "scratch", "--tracked", "false")
                .result();
        Path set = other.resolve("set.json");
        Path production = other.resolve("production");
        schema("export", catalog, set).result();

        assertThat(schema("apply", production, "--dry-run", set).result().lines())
                .containsExactly("standalone ID 7", "standalone subject s version 1");
        assertThat(production).doesNotExist();
        schema("apply", production, set).result();
        assertThat(schema("apply", production, set).result()).isEmpty();
        assertThat(schema("list", production).result())
                .isEqualTo(schema("list", catalog, "--registry", "standalone").result());
        assertThat(schema("show", production, 7).result())
                .isEqualTo(schema("show", catalog, 7).result());
    }

    @Test
    void aConflictChangesNothingAndAllAreListed() {
        List.of("\"int\"", "\"long\"", "\"float\"").forEach(text -> create(text).result());
        Path set = other.resolve("set.json");
        schema("export", catalog, set).result();
        schema("create", other, "--id", 2, "--json", A).result();
        schema("create", other, "--id", 3, "--json", A_AND_B).result();

        schema("apply", other, set)
                .assertFails(1, "2 conflicts", "standalone ID 2 is another", "standalone ID 3 is another");
        assertThat(other.resolve("standalone/1.avsc")).doesNotExist();
    }

    @Test
    void keepsUnknownKeysAndRefusesNewerFormats() throws IOException {
        Path settings = Files.createDirectory(catalog.resolve("standalone")).resolve("registry.json");
        Files.writeString(settings, json("{'formatVersion':1,'owner':'sales'}"));
        Cli.run("registry", "set", "--catalog", catalog, "standalone", "--tracked", "false")
                .result();
        assertThat(settings).content().contains("\"owner\" : \"sales\"", "\"tracked\" : false");

        Files.writeString(settings, json("{'formatVersion':2,'registries':[]}"));
        create(A).assertFails(1, "format version 2", "upgrade Landfall");
        schema("apply", other, settings).assertFails(1, "the update set has format version 2");
        schema("apply", other, Files.writeString(other.resolve("a"), A)).assertFails(1, "not an update set");
    }

    @Test
    void wrongUsageExitsWithTwoAndHelpWithZero() {
        Cli.run().assertFails(2, "Missing required subcommand", "produce");
        Cli.run("schema", "list").assertFails(2, "--catalog");
        schema("create", catalog).assertFails(2, "Give either FILE or --json");
        schema("import", catalog, "--from", "http://ann:pw@127.0.0.1", "--all")
                .assertFails(2, "give the login in --config");
        Cli.run("consume", "--bootstrap-server", "b", "--topic", "t").assertFails(2, "Give either --catalog");
        assertThat(Cli.run("schema", "import", "--help").result()).contains("--from", "(default: confluent)");
    }
}
