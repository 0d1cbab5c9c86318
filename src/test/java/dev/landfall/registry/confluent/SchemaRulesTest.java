package dev.landfall.registry.confluent;

import static dev.landfall.converter.Messages.converter;
import static dev.landfall.converter.Messages.json;
import static dev.landfall.converter.Messages.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.converter.StubServer;
import dev.landfall.converter.StubServer.Reply;
import dev.landfall.registry.catalog.SchemaCatalog;
import dev.landfall.registry.catalog.SchemaImporter;
import dev.landfall.registry.catalog.UpdateSet;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.connect.data.Schema;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A rule that changes values stops only the side that would have to run it. Only Confluent has rules, so a stub plays it. */
class SchemaRulesTest {
    private static final byte[] HI = message(1, "046869");
    private static final String ON_WRITE = "'domainRules':[{'name':'hide','kind':'TRANSFORM','mode':'WRITE'}]";
    private static final String ON_BOTH = ON_WRITE.replace("WRITE", "WRITEREAD");

    /** Each way in which a writer comes by its ID. */
    private static final List<String[]> WRITERS = List.of(
            new String[] {"auto.register.schemas", "true"},
            new String[] {"auto.register.schemas", "false"},
            new String[] {"auto.register.schemas", "false", "use.schema.id", "1"},
            new String[] {"auto.register.schemas", "false", "use.latest.version", "true"});

    @AutoClose
    private final StubServer registry = new StubServer(request -> StubServer.NO_SCHEMA);

    private final Map<String, String> settings =
            new HashMap<>(Map.of("schema.registry.url", registry.url(), "schema.registry.outage.timeout.ms", "0"));

    @TempDir
    Path folder;

    SchemaRulesTest() throws IOException {}

    private void serve(String rules) {
        registry.handler = request -> new Reply(
                200,
                json(
                        switch (request.method() + " " + request.target().split("\\?")[0]) {
                            case "GET /subjects" -> "['t-value']";
                            case "GET /subjects/t-value/versions" -> "[1]";
                            case "GET /schemas/ids/1/versions" -> "[{'subject':'t-value','version':1}]";
                            default -> "{'id':1,'version':1,'schema':'\\'string\\'','ruleSet':{" + rules + "}}";
                        }));
    }

    private static byte[] write(Map<String, String> settings, String... more) {
        return converter(settings, more).fromConnectData("t", Schema.STRING_SCHEMA, "hi");
    }

    private static void assertStopped(ThrowingCallable call, String side) {
        assertThatThrownBy(call)
                .isInstanceOf(Error.class)
                .hasMessageContaining("the rule \"hide\", which changes values when they are " + side);
    }

    private static void assertSides(Map<String, String> settings, boolean reads, boolean writes) {
        for (String latest : List.of("false", "true")) {
            var reader = converter(settings, "use.latest.version", latest);
            if (reads) {
                assertThat(reader.toConnectData("t", HI).value()).isEqualTo("hi");
            } else {
                assertStopped(() -> reader.toConnectData("t", HI), "read");
            }
        }
        for (String[] writer : WRITERS) {
            if (writes) {
                assertThat(write(settings, writer)).isEqualTo(HI);
            } else {
                assertStopped(() -> write(settings, writer), "written");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            domainRules    | 'kind':'TRANSFORM','mode':'WRITEREAD'                 | false | false
            encodingRules  | 'kind':'TRANSFORM','mode':'WRITEREAD'                 | false | false
            domainRules    | 'type':'ENCRYPT'                                      | false | false
            domainRules    | 'kind':'TRANSFORM','mode':'WRITE'                     | true  | false
            domainRules    | 'kind':'TRANSFORM','mode':'READ'                      | false | true
            domainRules    | 'kind':'TRANSFORM','mode':'WRITEREAD','disabled':true | true  | true
            domainRules    | 'kind':'CONDITION','mode':'WRITEREAD'                 | true  | true
            migrationRules | 'kind':'TRANSFORM','mode':'UPGRADE'                   | true  | true
            """)
    void aRuleStopsItsOwnSideWithOrWithoutACatalog(String list, String rule, boolean reads, boolean writes) {
        serve("'" + list + "':[{'name':'hide'," + rule + "}]");
        assertSides(settings, reads, writes);

        settings.put("schema.catalog.url", folder.toString());
        assertSides(settings, reads, writes);
    }

    @Test
    void aReplyOfOnlyTheIdHidesNoRule() {
        serve(ON_BOTH);
        var full = registry.handler;
        registry.handler =
                request -> request.method().equals("POST") ? new Reply(200, "{\"id\":1}") : full.apply(request);

        assertStopped(() -> write(settings), "written");
        assertStopped(() -> write(settings, "schema.catalog.url", folder.toString()), "written");
    }

    @Test
    void anOutageRightAfterSuchAReplyHidesNoRuleEither() {
        serve(ON_BOTH);
        var full = registry.handler;
        AtomicInteger reads = new AtomicInteger();
        registry.handler = request -> request.method().equals("POST")
                ? new Reply(200, "{\"id\":1}")
                : reads.getAndIncrement() == 0 ? new Reply(503, "") : full.apply(request);

        assertStopped(() -> write(settings, "schema.registry.outage.timeout.ms", "60000"), "written");
    }

    @Test
    void theCatalogStandsInOnlyForTheSideThatMayGoOn() {
        settings.put("schema.catalog.url", folder.toString());
        serve(ON_WRITE);
        converter(settings).toConnectData("t", HI);
        registry.close();

        assertThat(converter(settings).toConnectData("t", HI).value()).isEqualTo("hi");
        assertStopped(() -> write(settings, WRITERS.get(2)), "written");
        assertStopped(() -> write(settings, WRITERS.get(3)), "written");
    }

    @Test
    void aWriterDoesNotCopyASchemaThatNoReaderMayUse() {
        settings.put("schema.catalog.url", folder.toString());
        serve(ON_WRITE.replace("WRITE", "READ"));
        WRITERS.forEach(writer -> write(settings, writer));

        assertThat(folder.resolve("confluent/1.avsc")).doesNotExist();
    }

    @Test
    void anImportAndAnUpdateSetKeepTheRule(@TempDir Path production) {
        serve(ON_WRITE);
        Map<String, String> imported = Map.of("schema.catalog.url", folder.toString());
        Map<String, String> applied = Map.of("schema.catalog.url", production.toString());
        try (SchemaCatalog from = SchemaCatalog.open(imported);
                SchemaCatalog to = SchemaCatalog.open(applied)) {
            assertThat(new SchemaImporter(settings, from.registry("standalone")).importAll((done, total) -> {}))
                    .isEmpty();
            UpdateSet.parse(UpdateSet.of(from).toFile()).apply(to);
        }

        assertSides(imported, true, false);
        assertSides(applied, true, false);
        assertStopped(() -> converter(applied).fromConnectData("t", Schema.OPTIONAL_STRING_SCHEMA, "hi"), "written");
    }

    @Test
    void anImportNamesAndLeavesOutWhatCannotBeRead() {
        serve(ON_BOTH);
        try (SchemaCatalog catalog = SchemaCatalog.open(Map.of("schema.catalog.url", folder.toString()))) {
            SchemaImporter importer = new SchemaImporter(settings, catalog.registry("confluent"));

            assertThat(importer.importAll((done, total) -> {}))
                    .singleElement()
                    .asString()
                    .startsWith("t-value version 1: the schema has the rule \"hide\"");
            assertThatThrownBy(() -> importer.importId(1)).hasMessageContaining("the rule \"hide\"");
            assertThat(catalog.registry("confluent").ids()).isEmpty();
        }
    }
}
