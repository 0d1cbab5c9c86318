package dev.landfall.store;

import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Opens the store that a URL names: {@code s3://bucket/prefix}, {@code file:///dir} or an absolute path. */
public final class Stores {
    public static final String FILE_SCHEME = "file";
    public static final String URL_FORMS = "Use s3://bucket/prefix, file:///dir or an absolute path.";

    /** Names the plugin's own class loader, because a worker may call in under another. */
    private static final List<StoreProvider> PROVIDERS =
            ServiceLoader.load(StoreProvider.class, Stores.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Stores() {}

    /**
     * Does no I/O and creates nothing. A missing folder reads as empty, and the first write creates it.
     *
     * @param settings each kind of store takes its own keys from these
     * @throws IllegalArgumentException as {@link #checkUrl} does
     */
    public static ObjectStore open(String url, Map<String, ?> settings) {
        PROVIDERS.forEach(provider -> provider.checkSettings(settings));
        String scheme = scheme(url);
        for (StoreProvider provider : PROVIDERS) {
            if (provider.scheme().equalsIgnoreCase(scheme)) {
                return provider.open(url.strip(), settings);
            }
        }
        throw new IllegalArgumentException(
                scheme.matches("(?i)https?")
                        ? "An HTTP address names no store. Put it in s3.endpoint, and use s3://bucket/prefix here."
                        : "The scheme '" + scheme + "' is not supported. " + URL_FORMS);
    }

    /** Throws an {@link IllegalArgumentException} that gives the cause and the fix, unless the URL names a store. */
    public static void checkUrl(String url) {
        open(url, Map.of()).close();
    }

    /** The scheme as it is written, or {@link #FILE_SCHEME} for a file URL or a plain path. */
    public static String scheme(String text) {
        String url = text.strip();
        if (url.isEmpty()) {
            throw new IllegalArgumentException("The location is empty. " + URL_FORMS);
        }
        if (url.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("The location holds a control character. " + URL_FORMS);
        }
        int end = url.indexOf("://");
        return end <= 0 || url.matches("(?is)(/|file:).*") ? FILE_SCHEME : url.substring(0, end);
    }
}
