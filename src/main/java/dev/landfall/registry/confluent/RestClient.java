package dev.landfall.registry.confluent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.http.HttpException;
import dev.landfall.http.JsonHttpClient;
import dev.landfall.http.JsonHttpClient.HttpReply;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.RegistrySettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Calls a registry, and turns a failure into a {@link RegistryException} of the right kind. A call tries each of the
 * registry's URLs at most once, starting with the one that last answered.
 */
final class RestClient {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final Pattern WITH_LOGIN = Pattern.compile("(\\w+://)(.*)@([^@]*)");
    private static final int MAX_REASON_CHARS = 1000;

    private record RegistryServer(String url, @Nullable String login) {}

    private final List<RegistryServer> servers = new ArrayList<>();
    private final JsonHttpClient http;
    private final AuthHeaders login;
    private volatile int preferred;

    RestClient(RegistrySettings settings) {
        for (String given : settings.getList(RegistrySettings.URL)) {
            Matcher parts = WITH_LOGIN.matcher(given);
            boolean hasLogin = parts.matches();
            String url = (hasLogin ? parts.group(1) + parts.group(3) : given).replaceAll("/+$", "");
            JsonHttpClient.checkUrl(RegistrySettings.URL, url);
            servers.add(new RegistryServer(url, hasLogin ? parts.group(2) : null));
        }
        if (servers.isEmpty()) {
            throw new ConfigException(RegistrySettings.URL + " must be set for a Confluent registry");
        }
        http = new JsonHttpClient(settings, RegistrySettings.SSL);
        login = new AuthHeaders(settings, http);
    }

    /**
     * @param body null for a GET
     * @param expected tells the registry's answer from that of a proxy or another service
     */
    JsonNode call(String path, @Nullable JsonNode body, Predicate<JsonNode> expected) {
        int first = preferred;
        for (int tried = 0; ; tried++) {
            int index = (first + tried) % servers.size();
            try {
                return ask(servers.get(index), path, body, expected);
            } catch (RegistryException e) {
                if (e.kind() != RegistryException.Kind.UNAVAILABLE) {
                    throw e;
                }
                preferred = (index + 1) % servers.size();
                if (tried + 1 == servers.size()) {
                    throw e;
                }
            }
        }
    }

    private JsonNode ask(RegistryServer server, String path, @Nullable JsonNode body, Predicate<JsonNode> expected) {
        HttpReply reply = send(server, path, body);
        if (reply.status() == 401 && login.renew()) {
            reply = send(server, path, body);
        }
        int status = reply.status();
        if (status / 100 == 2 && expected.test(reply.body())) {
            return reply.body();
        }
        String answered = "the registry " + server.url() + " answered " + (body == null ? "GET " : "POST ") + path
                + " with HTTP " + status;
        if (status == 401 || status == 403 || status == 407) {
            throw RegistryException.misconfigured(
                    answered
                            + "; check the login (basic.auth.credentials.source or bearer.auth.credentials.source) and its rights");
        }
        int code = reply.body().path("error_code").asInt();
        // A registry says "not found" with a longer error code, such as 40403. A plain 404 means that the path is
        // wrong, or that a proxy answered.
        if (status / 100 != 4 || code == 0 || (status == 404 && code == 404) || reply.isRetryable()) {
            throw reply.isRetryable()
                    ? RegistryException.unavailable(answered, null)
                    : RegistryException.foreignReply(
                            answered + ", but not as a registry would; check " + RegistrySettings.URL);
        }

        String reason = reply.body().path("message").asText();
        String message = answered + ": " + reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS))
                + " (error code " + code + ")";
        throw status == 404 ? RegistryException.notFound(message) : RegistryException.refused(message);
    }

    private HttpReply send(RegistryServer server, String path, @Nullable JsonNode body) {
        try {
            Map<String, String> headers = login.headers(server.login());
            headers.put("Accept", MEDIA_TYPE + ", application/json");
            if (body != null) {
                headers.put("Content-Type", MEDIA_TYPE);
            }
            return http.send(server.url() + path, headers, body == null ? null : body.toString());
        } catch (IOException e) {
            throw RegistryException.unavailable("cannot reach the registry " + server.url() + ": " + e, e);
        } catch (HttpException e) {
            String message = String.valueOf(e.getMessage());
            throw e.isRetryable()
                    ? RegistryException.unavailable(message, e.getCause())
                    : RegistryException.misconfigured(message);
        }
    }
}
