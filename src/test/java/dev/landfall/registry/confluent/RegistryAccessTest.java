package dev.landfall.registry.confluent;

import static dev.landfall.converter.Messages.converter;
import static dev.landfall.converter.Messages.json;
import static dev.landfall.converter.Messages.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.converter.StubServer;
import dev.landfall.converter.StubServer.Reply;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the converter reaches a Confluent registry, and what it sends. */
class RegistryAccessTest {
    private static final byte[] HI = message(1, "046869");

    @AutoClose
    private final StubServer registry = new StubServer(StubServer::strings);

    private final Map<String, String> settings =
            Map.of("schema.registry.url", registry.url(), "schema.registry.outage.timeout.ms", "0");

    RegistryAccessTest() throws IOException {}

    private String firstHeader(String name) {
        return registry.requests.get(0).headers().getFirst(name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            basic.auth.credentials.source | USER_INFO | basic.auth.user.info | ann:p@ss | Basic YW5uOnBAc3M=
            schema.registry.basic.auth.credentials.source | USER_INFO | schema.registry.basic.auth.user.info | ann:p@ss | Basic YW5uOnBAc3M=
            basic.auth.credentials.source | SASL_INHERIT | sasl.jaas.config | a.B required username="ann" password='p@ss'; | Basic YW5uOnBAc3M=
            bearer.auth.credentials.source | STATIC_TOKEN | bearer.auth.token | abc | Bearer abc
            """)
    void logsIn(String sourceKey, String source, String secretKey, String secret, String header) {
        assertThat(converter(settings, sourceKey, source, secretKey, secret)
                        .toConnectData("t", HI)
                        .value())
                .isEqualTo("hi");
        assertThat(firstHeader("Authorization")).isEqualTo(header);
        assertThat(registry.requests).extracting(StubServer.Request::method).containsOnly("GET");
    }

    @ParameterizedTest
    @CsvSource({"401", "403"})
    void aDeniedLoginFailsTheTaskAtOnceAndShowsNoPassword(int status) {
        registry.handler = request -> new Reply(status, json("{'error_code':40101,'message':'no'}"));
        var converter = converter(Map.of("schema.registry.url", registry.url().replace("//", "//ann:p%40ss@")));

        assertThatThrownBy(() -> converter.toConnectData("t", HI))
                .isInstanceOf(Error.class)
                .hasMessageContaining("HTTP " + status + "; check the login")
                .hasMessageNotContaining("p%40ss");
        assertThat(registry.requests).hasSize(1);
        assertThat(firstHeader("Authorization")).isEqualTo("Basic YW5uOnBAc3M=");
    }

    @ParameterizedTest
    @CsvSource({"3600, 2", "0, 5"})
    void replacesAnOAuthTokenThatIsRejectedOrExpired(int life, int fetches) throws IOException {
        AtomicInteger issued = new AtomicInteger();
        registry.handler =
                request -> request.headers().getFirst("Authorization").equals("Bearer t1")
                        ? new Reply(401, "{}")
                        : StubServer.strings(request);
        try (StubServer issuer = new StubServer(request -> new Reply(
                200, json("{'access_token':'t" + issued.incrementAndGet() + "','expires_in':" + life + "}")))) {
            var converter = converter(
                    settings,
                    "bearer.auth.credentials.source",
                    "OAUTHBEARER",
                    "bearer.auth.issuer.endpoint.url",
                    issuer.url(),
                    "bearer.auth.client.id",
                    "ann",
                    "bearer.auth.client.secret",
                    "p@ss",
                    "bearer.auth.scope",
                    "read all",
                    "bearer.auth.logical.cluster",
                    "lsrc-1");

            assertThat(converter.toConnectData("t", HI).value()).isEqualTo("hi");
            assertThat(converter.toConnectData("t", message(2, "00")).value()).isEqualTo("");
            assertThat(issuer.requests).hasSize(fetches).allSatisfy(request -> {
                assertThat(request.body()).isEqualTo("grant_type=client_credentials&scope=read+all");
                assertThat(request.headers().getFirst("Authorization")).isEqualTo("Basic YW5uOnBAc3M=");
            });
            assertThat(firstHeader("target-sr-cluster")).isEqualTo("lsrc-1");
        }
    }

    @Test
    void failsOverAndStaysWithTheUrlThatWorks() throws IOException {
        try (StubServer broken = new StubServer(request -> new Reply(503, "busy"))) {
            var converter = converter(settings, "schema.registry.url", broken.url() + ", " + registry.url() + "/");

            assertThat(converter.toConnectData("t", HI).value()).isEqualTo("hi");
            assertThat(converter.toConnectData("t", message(2, "00")).value()).isEqualTo("");
            assertThat(broken.requests).hasSize(1);
        }
    }

    @Test
    void goesThroughTheProxy() throws IOException {
        try (StubServer proxy = new StubServer(StubServer::strings)) {
            converter(settings, "proxy.host", "127.0.0.1", "proxy.port", "" + proxy.port())
                    .toConnectData("t", HI);

            assertThat(proxy.requests.get(0).target()).isEqualTo(registry.url() + "/schemas/ids/1?subject=t-value");
            assertThat(registry.requests).isEmpty();
        }
    }

    @Test
    void anIdMayMeanAnotherSchemaInAnotherContext() {
        registry.handler = request -> switch (request.target()) {
            case "/schemas/ids/1?subject=a-value" -> StubServer.schema("\"int\"");
            case "/schemas/ids/1?subject=b-value" ->
                new Reply(
                        200,
                        json("{'subject':':.eu:b-value','schema':'{\\'type\\':\\'array\\',\\'items\\':\\'E\\'}',"
                                + "'references':[{'name':'E','subject':'e','version':2}]}"));
            case "/subjects/%3A.eu%3Ae/versions/2" ->
                StubServer.schema(json("{'type':'enum','name':'E','symbols':['X']}"));
            case "/schemas/ids/1/versions?subject=b-value" ->
                new Reply(200, json("[{'subject':':.eu:b-value','version':4}]"));
            default -> StubServer.NO_SCHEMA;
        };
        var converter = converter(settings);

        assertThat(converter.toConnectData("a", message(1, "02")).value()).isEqualTo(1);
        SchemaAndValue inContext = converter.toConnectData("b", message(1, "020000"));
        assertThat(inContext.value()).hasToString("[X]");
        assertThat(inContext.schema().version()).isEqualTo(4);
    }

    @Test
    void registersUnderAContextPathAndNormalizes() {
        registry.handler = request -> new Reply(200, "{\"id\":9}");
        var converter = converter(
                settings, "schema.registry.url", registry.url() + "/contexts/.eu", "normalize.schemas", "true");

        assertThat(converter.fromConnectData("t", Schema.STRING_SCHEMA, "hi")).isEqualTo(message(9, "046869"));
        assertThat(registry.requests.get(0).target())
                .isEqualTo("/contexts/.eu/subjects/t-value/versions?normalize=true");
    }

    @Test
    void aSchemaWhoseRulesChangeValuesFailsTheTask() {
        registry.handler = request -> new Reply(
                200, json("{'schema':'\\'string\\'','ruleSet':{'domainRules':[{'name':'hide','kind':'TRANSFORM'}]}}"));

        assertThatThrownBy(() -> converter(settings).toConnectData("t", HI))
                .isInstanceOf(Error.class)
                .hasMessageContaining("the rule \"hide\"");
    }

    @ParameterizedTest
    @CsvSource({
        "discard.type.doc.default, true, discard.type.doc.default: Landfall lacks this setting",
        "value.subject.name.strategy, my.Strategy, it must be io.confluent.kafka.serializers.subject.TopicNameStrategy",
        "schema.registry.url, '', Set schema.registry.url to a schema registry",
        "schema.registry.url, ann:secret@registry:8081, schema.registry.url must have the form http://host:port",
        "schema.registry.type, glue, it must be one of [",
        "basic.auth.credentials.source, USER_INFO, basic.auth.user.info must be set",
        "schema.registry.ssl.truststore.location, /no/such/file, Cannot use schema.registry.ssl.truststore.*"
    })
    void namesABadSetting(String key, String value, String error) {
        assertThatThrownBy(() -> converter(settings, key, value))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(error)
                .hasMessageNotContaining("secret");
    }
}
