package dev.landfall.converter;

import static dev.landfall.converter.Messages.converter;
import static dev.landfall.converter.Messages.json;
import static dev.landfall.converter.Messages.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.converter.StubServer.Reply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageTest {
    private static final byte[] HI = message(1, "046869");
    private static final String TIMEOUT = "schema.registry.outage.timeout.ms";

    @AutoClose
    private final StubServer registry = new StubServer(StubServer::strings);

    private final Map<String, String> settings = Map.of("schema.registry.url", registry.url());

    @TempDir
    Path catalog;

    OutageTest() throws IOException {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            408 | {}
            429 | {"error_code":42901}
            500 | {"error_code":50001}
            503 | busy
            404 | <html>no such route</html>
            404 | {"error_code":404}
            200 | <html>please log in</html>
            """)
    void waitsThroughWhatIsNotTheRegistrysOwnNo(int status, String body) {
        registry.handler =
                request -> registry.requests.size() == 1 ? new Reply(status, body) : StubServer.strings(request);

        assertThat(converter(settings).toConnectData("t", HI).value()).isEqualTo("hi");
    }

    @Test
    void failsTheTaskPastTheTimeout() {
        registry.close();
        var converter = converter(settings, TIMEOUT, "150");

        assertThatThrownBy(() -> converter.toConnectData("t", HI))
                .isInstanceOf(Error.class)
                .hasMessageContaining(TIMEOUT + "=150: cannot reach the registry " + registry.url());
        assertThatThrownBy(() -> converter.fromConnectData("t", Schema.STRING_SCHEMA, "hi"))
                .isInstanceOf(Error.class);
    }

    @Test
    void closingEndsTheWait() {
        registry.handler = request -> new Reply(503, "busy");
        var converter = converter(settings);
        var reading = CompletableFuture.supplyAsync(() -> converter.toConnectData("t", HI));
        await().until(() -> !registry.requests.isEmpty());
        converter.close();

        assertThatThrownBy(reading::join).hasMessageContaining("Stopped while waiting for a schema");
    }

    @Test
    void anUnknownIdCostsFewRequestsAndIsFoundOnceRegistered() {
        registry.handler = request -> StubServer.NO_SCHEMA;
        var converter = converter(settings);
        assertThatThrownBy(() -> converter.toConnectData("t", HI))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("schema ID 1 is unknown, so it is probably another registry's ID");
        int refused = 0;
        for (int i = 0; i < 10_000; i++) {
            try {
                converter.toConnectData("t", HI);
            } catch (DataException e) {
                refused++;
            }
        }

        assertThat(refused).isEqualTo(10_000);
        assertThat(registry.requests).hasSizeLessThan(10);
        registry.handler = StubServer::strings;
        await().ignoreException(DataException.class)
                .until(() -> converter.toConnectData("t", HI).value().equals("hi"));
    }

    @Test
    void aSubjectWithNoLatestVersionCostsFewRequests() {
        registry.handler = request ->
                request.target().startsWith("/subjects") ? StubServer.NO_SCHEMA : StubServer.strings(request);
        var converter = converter(settings, "use.latest.version", "true");
        for (int i = 0; i < 100; i++) {
            assertThatThrownBy(() -> converter.toConnectData("t", HI))
                    .hasMessageContaining("use.latest.version finds no schema");
        }

        assertThat(registry.requests).hasSizeLessThan(10);
    }

    @Test
    void theCatalogStandsInWithTheSameVersionsAndGuids() {
        byte[] byGuid = HexFormat.of().parseHex("01" + "ab".repeat(16) + "046869");
        registry.handler = request -> request.target().startsWith("/schemas/ids/1/versions")
                ? new Reply(200, json("[{'subject':'t-value','version':3}]"))
                : StubServer.strings(request);
        var first = converter(settings, "schema.catalog.url", catalog.toString());
        SchemaAndValue before = first.toConnectData("t", HI);
        first.toConnectData("t", byGuid);
        registry.close();
        var restarted = converter(settings, "schema.catalog.url", catalog.toString(), TIMEOUT, "0");

        assertThat(before.schema().version()).isEqualTo(3);
        assertThat(restarted.toConnectData("t", HI)).isEqualTo(before);
        assertThat(restarted.toConnectData("t", byGuid).value()).isEqualTo("hi");
        assertThatThrownBy(() -> restarted.toConnectData("t", message(2, "00")))
                .isInstanceOf(Error.class)
                .hasMessageContaining("the catalog cannot stand in");
    }

    @Test
    void theCatalogDoesNotStandInForAnIdThatChangedMeaning() {
        converter(settings, "schema.catalog.url", catalog.toString()).toConnectData("t", HI);
        registry.handler = request -> StubServer.schema("\"int\"");
        byte[] zero = message(1, "00");
        assertThat(converter(settings, "schema.catalog.url", catalog.toString())
                        .toConnectData("t", zero)
                        .value())
                .isEqualTo(0);
        registry.close();

        assertThatThrownBy(() -> converter(settings, "schema.catalog.url", catalog.toString(), TIMEOUT, "0")
                        .toConnectData("t", zero))
                .isInstanceOf(Error.class)
                .hasMessageContaining("another schema under ID 1");
    }

    @Test
    void aMissingOrDamagedCatalogIsAnOutage() throws IOException {
        Path unmounted = catalog.resolve("unmounted");
        var converter = converter(Map.of("schema.catalog.url", unmounted.toString(), TIMEOUT, "0"));

        assertThatThrownBy(() -> converter.toConnectData("t", HI))
                .isInstanceOf(Error.class)
                .hasMessageContaining("there is no catalog at " + unmounted);
        assertThat(unmounted).doesNotExist();
        Files.writeString(
                Files.createDirectories(unmounted.resolve("standalone")).resolve("1.avsc"), "{\"type\":");
        assertThatThrownBy(() -> converter.toConnectData("t", HI))
                .isInstanceOf(Error.class)
                .hasMessageContaining("1.avsc: not a valid Avro schema");
    }
}
