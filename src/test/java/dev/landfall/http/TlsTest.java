package dev.landfall.http;

import static dev.landfall.converter.Messages.converter;
import static dev.landfall.converter.Messages.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.landfall.converter.Jvm;
import dev.landfall.converter.StubServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One self-signed key, made for the name localhost, serves both ends of a server that demands a client certificate. */
class TlsTest {
    private static final String PASSWORD = "for-tests";

    @TempDir
    static Path folder;

    private static Path file;
    private static KeyStore store;
    private static StubServer server;

    @BeforeAll
    static void start() throws Exception {
        file = folder.resolve("keys.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        keytool.addAll(List.of("-genkeypair -alias key -keyalg EC -dname CN=localhost -storepass".split(" ")));
        keytool.addAll(List.of(PASSWORD, "-keystore", file.toString()));
        Jvm.output(new ProcessBuilder(keytool).redirectErrorStream(true).start());
        store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        HttpsServer https = HttpsServer.create(StubServer.ANY_PORT, 0);
        https.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters mutual = context.getDefaultSSLParameters();
                mutual.setNeedClientAuth(true);
                parameters.setSSLParameters(mutual);
            }
        });
        server = new StubServer(https, StubServer::strings);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Object read(String host, Map<String, String> ssl, String... more) {
        Map<String, String> settings = new HashMap<>();
        ssl.forEach((key, value) -> settings.put("schema.registry.ssl." + key, value));
        settings.put("schema.registry.url", "https://" + host + ":" + server.port());
        settings.put("schema.registry.outage.timeout.ms", "0");
        return converter(settings, more)
                .toConnectData("t", message(1, "046869"))
                .value();
    }

    private static Map<String, String> stores(String... names) {
        Map<String, String> ssl = new HashMap<>();
        for (String name : names) {
            ssl.putAll(Map.of(
                    name + ".location", file.toString(), name + ".password", PASSWORD, name + ".type", "PKCS12"));
        }
        return ssl;
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(content) + "\n-----END "
                + label + "-----\n";
    }

    @Test
    void bothEndsMustBeTrusted() {
        assertThat(read("localhost", stores("keystore", "truststore"))).isEqualTo("hi");
        assertThatThrownBy(() -> read("localhost", stores("keystore"))).hasMessageContaining("SSL");
        assertThatThrownBy(() -> read("localhost", stores("truststore")))
                .hasMessageContaining("cannot reach the registry");
    }

    @Test
    void checksTheHostNameUnlessToldNotTo() {
        Map<String, String> ssl = stores("keystore", "truststore");

        assertThatThrownBy(() -> read("127.0.0.1", ssl)).hasMessageContaining("No subject alternative names");
        assertThat(read("127.0.0.1", ssl, "schema.registry.ssl.endpoint.identification.algorithm", ""))
                .isEqualTo("hi");
    }

    @Test
    void takesPemInlineAndFromFiles() throws Exception {
        String certificate = pem("CERTIFICATE", store.getCertificate("key").getEncoded());
        String key =
                pem("PRIVATE KEY", store.getKey("key", PASSWORD.toCharArray()).getEncoded());
        String both =
                Files.writeString(folder.resolve("both.pem"), key + certificate).toString();

        assertThat(read(
                        "localhost",
                        Map.of(
                                "truststore.certificates",
                                certificate,
                                "keystore.key",
                                key,
                                "keystore.certificate.chain",
                                certificate)))
                .isEqualTo("hi");
        assertThat(read(
                        "localhost",
                        Map.of(
                                "truststore.location",
                                both,
                                "truststore.type",
                                "PEM",
                                "keystore.location",
                                both,
                                "keystore.type",
                                "PEM")))
                .isEqualTo("hi");
    }
}
