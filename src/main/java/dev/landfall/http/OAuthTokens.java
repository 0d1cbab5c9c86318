package dev.landfall.http;

import dev.landfall.base.SettingValues;
import dev.landfall.http.JsonHttpClient.HttpReply;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tokens from OAuth's client credentials flow. One is fetched when a request needs it, so no thread is kept. */
public final class OAuthTokens {
    /** What the keys of its settings start with. */
    public static final String BEARER = "bearer.auth.";

    private static final long ASSUMED_LIFE_SECONDS = 300;

    private final JsonHttpClient http;

    private final String url;
    private final Map<String, String> headers;
    private final String form;
    private final long bufferSeconds;

    private @Nullable String token;
    private long fetchedAt;
    private long usableNanos;

    public OAuthTokens(SettingValues settings, JsonHttpClient http) {
        this.http = http;

        String because = BEARER + "credentials.source is OAUTHBEARER";
        url = settings.required(BEARER + "issuer.endpoint.url", because);
        JsonHttpClient.checkUrl(BEARER + "issuer.endpoint.url", url);
        String login = settings.required(BEARER + "client.id", because) + ":"
                + settings.required(BEARER + "client.secret", because);
        headers = Map.of(
                "Authorization", JsonHttpClient.basicAuthorization(login),
                "Accept", "application/json",
                "Content-Type", "application/x-www-form-urlencoded");
        String scope = settings.text(BEARER + "scope");
        form = "grant_type=client_credentials"
                + (scope.isEmpty() ? "" : "&scope=" + URLEncoder.encode(scope, StandardCharsets.UTF_8));
        bufferSeconds = settings.getInt(BEARER + "cache.expiry.buffer.seconds");
    }

    public synchronized String current() {
        if (token == null || System.nanoTime() - fetchedAt >= usableNanos) {
            token = fetch();
        }
        return token;
    }

    public synchronized void forget() {
        token = null;
    }

    private String fetch() {
        HttpReply reply;
        try {
            reply = http.send(url, headers, form);
        } catch (IOException e) {
            throw new HttpException("cannot reach the token endpoint " + url + ": " + e, e, true);
        }
        String fetched = reply.body().path("access_token").asText();
        if (reply.status() == 200 && !fetched.isEmpty()) {
            long life = reply.body().path("expires_in").asLong(ASSUMED_LIFE_SECONDS);
            fetchedAt = System.nanoTime();
            usableNanos = TimeUnit.SECONDS.toNanos(Math.max(life / 2, life - bufferSeconds));
            return fetched;
        }
        String problem = "the token endpoint " + url + " gave no token but HTTP " + reply.status();
        boolean retryable = reply.isRetryable() || reply.status() == 404 || reply.status() == 200;
        String advice = "; check bearer.auth.client.id, bearer.auth.client.secret and bearer.auth.scope";
        throw new HttpException(retryable ? problem : problem + advice, null, retryable);
    }
}
