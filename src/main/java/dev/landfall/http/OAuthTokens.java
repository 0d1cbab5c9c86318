package dev.landfall.http;

import static dev.landfall.registry.RegistrySettings.BEARER;

import dev.landfall.registry.RegistryException;
import dev.landfall.registry.RegistrySettings;
import dev.landfall.registry.confluent.AuthHeaders;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Tokens from OAuth's client credentials flow. One is fetched when a request needs it, so no thread is kept. */
public final class OAuthTokens {
    private static final long ASSUMED_LIFE_SECONDS = 300;

    private final JsonHttpClient http;
    private final LongSupplier nanoClock;
    private final String url;
    private final Map<String, String> headers;
    private final String form;
    private final long bufferSeconds;

    private @Nullable String token;
    private long fetchedAt;
    private long usableNanos;

    public OAuthTokens(RegistrySettings settings, JsonHttpClient http, LongSupplier nanoClock) {
        this.http = http;
        this.nanoClock = nanoClock;
        String because = RegistrySettings.BEARER_SOURCE + " is OAUTHBEARER";
        url = settings.required(BEARER + "issuer.endpoint.url", because);
        JsonHttpClient.checkUrl(BEARER + "issuer.endpoint.url", url);
        String login = settings.required(BEARER + "client.id", because) + ":"
                + settings.required(BEARER + "client.secret", because);
        headers = Map.of(
                "Authorization", AuthHeaders.basic(login),
                "Accept", "application/json",
                "Content-Type", "application/x-www-form-urlencoded");
        String scope = settings.text(BEARER + "scope");
        form = "grant_type=client_credentials"
                + (scope.isEmpty() ? "" : "&scope=" + URLEncoder.encode(scope, StandardCharsets.UTF_8));
        bufferSeconds = settings.config().getInt(BEARER + "cache.expiry.buffer.seconds");
    }

    public synchronized String current() {
        if (token == null || nanoClock.getAsLong() - fetchedAt >= usableNanos) {
            token = fetch();
        }
        return token;
    }

    public synchronized void forget() {
        token = null;
    }

    private String fetch() {
        JsonHttpClient.Reply reply;
        try {
            reply = http.send(url, headers, form);
        } catch (IOException e) {
            throw RegistryException.unavailable("cannot reach the token endpoint " + url + ": " + e, e);
        }
        String fetched = reply.body().path("access_token").asText();
        if (reply.status() == 200 && !fetched.isEmpty()) {
            long life = reply.body().path("expires_in").asLong(ASSUMED_LIFE_SECONDS);
            fetchedAt = nanoClock.getAsLong();
            usableNanos = TimeUnit.SECONDS.toNanos(Math.max(life / 2, life - bufferSeconds));
            return fetched;
        }
        String problem = "the token endpoint " + url + " gave no token but HTTP " + reply.status();
        throw reply.mayPass() || reply.status() == 404 || reply.status() == 200
                ? RegistryException.unavailable(problem, null)
                : RegistryException.misconfigured(
                        problem + "; check bearer.auth.client.id, bearer.auth.client.secret and bearer.auth.scope");
    }
}
