package dev.landfall.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.landfall.base.Limits;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.RegistrySettings;
import dev.landfall.registry.catalog.CatalogJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** One HTTP exchange. It uses {@link HttpURLConnection}, which owns no thread: older workers never close a converter. */
public final class JsonHttpClient {
    private static final int MAX_REPLY_BYTES = 4 * Limits.SCHEMA_CHARS;

    /** @param body missing if it is not JSON */
    public record Reply(int status, JsonNode body) {
        public boolean mayPass() {
            return status == 408 || status == 429 || status >= 500;
        }
    }

    private final int connectMillis;
    private final int readMillis;
    private final @Nullable Proxy proxy;
    private final @Nullable SSLSocketFactory sockets;
    private final boolean anyHostName;

    public JsonHttpClient(RegistrySettings settings) {
        connectMillis = settings.config().getInt("http.connect.timeout.ms");
        readMillis = settings.config().getInt("http.read.timeout.ms");
        String host = settings.text("proxy.host");
        int port = settings.config().getInt("proxy.port");
        if (!host.isEmpty() && port <= 0) {
            throw new ConfigException("proxy.port must be set, because proxy.host is");
        }
        proxy = host.isEmpty() ? null : new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port));
        sockets = TlsSockets.sockets(settings);
        String identification = settings.text(RegistrySettings.SSL + "endpoint.identification.algorithm");
        anyHostName = identification.isEmpty() || identification.equalsIgnoreCase("none");
    }

    /** The error leaves the URL out, since it may hold a password. */
    public static void checkUrl(String key, String url) {
        boolean valid;
        try {
            valid = url.matches("(?i)https?://[^@]+") && new URI(url).getRawAuthority() != null;
        } catch (URISyntaxException e) {
            valid = false;
        }
        if (!valid) {
            throw new ConfigException(key + " must have the form http://host:port or https://host:port");
        }
    }

    /** Sends a POST if there is a body, else a GET. */
    public Reply send(String url, Map<String, String> headers, @Nullable String body) throws IOException {
        URL target = URI.create(url).toURL();
        HttpURLConnection connection =
                (HttpURLConnection) (proxy == null ? target.openConnection() : target.openConnection(proxy));
        if (connection instanceof HttpsURLConnection secure) {
            if (sockets != null) {
                secure.setSSLSocketFactory(sockets);
            }
            if (anyHostName) {
                secure.setHostnameVerifier((host, session) -> true);
            }
        }
        connection.setConnectTimeout(connectMillis);
        connection.setReadTimeout(readMillis);
        connection.setUseCaches(false);
        connection.setInstanceFollowRedirects(body == null);
        try {
            headers.forEach(connection::setRequestProperty);
        } catch (IllegalArgumentException quotesTheSecret) {
            throw RegistryException.misconfigured("a token or request header holds a line break; remove it");
        }
        if (body != null) {
            connection.setDoOutput(true);
            try (OutputStream out = connection.getOutputStream()) {
                out.write(body.getBytes(StandardCharsets.UTF_8));
            }
        }
        int status = connection.getResponseCode();
        try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
            JsonNode json = in == null ? null : CatalogJson.parseOrNull(in.readNBytes(MAX_REPLY_BYTES));
            return new Reply(status, json == null ? MissingNode.getInstance() : json);
        }
    }
}
