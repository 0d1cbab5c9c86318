package dev.landfall.store.s3;

import dev.landfall.store.ObjectKeys;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreProvider;
import java.util.Map;
import java.util.regex.Pattern;

/** Opens {@code s3://bucket/prefix}. */
public final class S3StoreProvider implements StoreProvider {
    private static final Pattern BUCKET_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{1,253}[A-Za-z0-9]");

    @Override
    public String scheme() {
        return "s3";
    }

    @Override
    public void checkSettings(Map<String, ?> settings) {
        S3Settings.of(settings);
    }

    @Override
    public ObjectStore open(String url, Map<String, ?> settings) {
        String[] parts = url.substring("s3://".length()).replaceFirst("/+$", "").split("/", 2);
        String bucket = parts[0];
        if (bucket.contains("@") || bucket.contains(":")) {
            throw new IllegalArgumentException("An S3 URL holds no credentials or port. Use s3://bucket/prefix, with"
                    + " s3.access.key.id, s3.secret.access.key and s3.endpoint for the rest.");
        }
        if (!BUCKET_NAME.matcher(bucket).matches()) {
            throw new IllegalArgumentException("'" + bucket + "' is no bucket name. Use s3://bucket/prefix, where the"
                    + " bucket has 3 or more letters, digits, dots or hyphens.");
        }
        if (parts.length == 2 && !ObjectKeys.isWellFormed(parts[1])) {
            throw new IllegalArgumentException(
                    "The prefix '" + parts[1] + "' has a part that is empty, '.' or '..'. Remove that part.");
        }
        S3Settings parsed = S3Settings.of(settings);
        boolean amazon = parsed.text(S3Settings.ENDPOINT) == null && !S3Connection.hasAmbientEndpoint();
        return new S3Store(bucket, parts.length == 2 ? parts[1] + "/" : "", parsed, amazon);
    }
}
