package dev.landfall.store.local;

import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreProvider;
import dev.landfall.store.Stores;
import java.io.File;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;

/** Opens {@code file:///dir} or an absolute path. */
public final class LocalStoreProvider implements StoreProvider {
    @Override
    public String scheme() {
        return Stores.FILE_SCHEME;
    }

    @Override
    public ObjectStore open(String url, Map<String, ?> settings) {
        return new LocalStore(root(url.matches("(?is)file:.*") ? pathOfFileUrl(url.substring("file:".length())) : url));
    }

    private static String pathOfFileUrl(String rest) {
        String path = rest.replaceFirst("(?i)^//localhost/", "/");
        if (path.startsWith("///")) {
            path = path.substring(2);
        } else if (path.startsWith("//")) {
            throw new IllegalArgumentException("A file URL needs three slashes, as in file:///dir.");
        }
        if (File.separatorChar == '\\' && path.matches("/[A-Za-z]:.*")) {
            path = path.substring(1);
        }
        try {
            return URLDecoder.decode(path.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The file URL has a '%' that starts no escape. Write it as %25, or give a plain absolute path.");
        }
    }

    private static Path root(String text) {
        if (!LocalFaults.canName(text)) {
            throw new IllegalArgumentException(LocalFaults.cannotName(text));
        }
        Path path;
        try {
            path = Path.of(text);
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException(
                    "The location is no valid path (" + e.getReason() + "). " + Stores.URL_FORMS);
        }
        if (!path.isAbsolute()) {
            throw new IllegalArgumentException("'" + text + "' is a relative path. " + Stores.URL_FORMS);
        }
        return path.normalize();
    }
}
