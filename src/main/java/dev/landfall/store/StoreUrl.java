package dev.landfall.store;

import dev.landfall.store.local.LocalFaults;
import java.io.File;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The root of a store, as a user wrote it. */
public sealed interface StoreUrl {
    String FORMS = "Use s3://bucket/prefix, file:///dir or an absolute path.";
    Pattern BUCKET_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{1,253}[A-Za-z0-9]");

    /** {@code prefix} is empty or ends in a slash. */
    record Bucket(String name, String prefix) implements StoreUrl {}

    record Folder(Path path) implements StoreUrl {}

    static boolean isS3(String url) {
        return startsWith(url.strip(), "s3://");
    }

    static StoreUrl parse(String text) {
        String url = text.strip();
        if (url.isEmpty()) {
            throw new IllegalArgumentException("The location is empty. " + FORMS);
        }
        if (url.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("The location holds a control character. " + FORMS);
        }
        if (isS3(url)) {
            return bucket(url.substring("s3://".length()));
        }
        if (startsWith(url, "file:")) {
            return folder(pathOfFileUrl(url.substring("file:".length())));
        }
        if (startsWith(url, "http://") || startsWith(url, "https://")) {
            throw new IllegalArgumentException(
                    "An HTTP address names no store. Put it in s3.endpoint, and use s3://bucket/prefix here.");
        }
        int schemeEnd = url.indexOf("://");
        if (schemeEnd > 0 && url.charAt(0) != '/') {
            throw new IllegalArgumentException(
                    "The scheme '" + url.substring(0, schemeEnd) + "' is not supported. " + FORMS);
        }
        return folder(url);
    }

    private static Bucket bucket(String rest) {
        int slash = rest.indexOf('/');
        String name = slash < 0 ? rest : rest.substring(0, slash);
        if (name.contains("@") || name.contains(":")) {
            throw new IllegalArgumentException("An S3 URL holds no credentials or port. Use s3://bucket/prefix, with"
                    + " s3.access.key.id, s3.secret.access.key and s3.endpoint for the rest.");
        }
        if (!BUCKET_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' is no bucket name. Use s3://bucket/prefix, where the"
                    + " bucket has 3 or more letters, digits, dots or hyphens.");
        }
        int end = rest.length();
        while (rest.charAt(end - 1) == '/') {
            end--;
        }
        if (end == name.length()) {
            return new Bucket(name, "");
        }
        String prefix = rest.substring(slash + 1, end);
        if (!ObjectKeys.isWellFormed(prefix)) {
            throw new IllegalArgumentException(
                    "The prefix '" + prefix + "' has a part that is empty, '.' or '..'. Remove that part.");
        }
        return new Bucket(name, prefix + "/");
    }

    private static String pathOfFileUrl(String rest) {
        String path = startsWith(rest, "//localhost/") ? rest.substring("//localhost".length()) : rest;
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

    private static Folder folder(String text) {
        if (!LocalFaults.canName(text)) {
            throw new IllegalArgumentException(LocalFaults.cannotName(text));
        }
        Path path;
        try {
            path = Path.of(text);
        } catch (InvalidPathException e) {
            throw new IllegalArgumentException("The location is no valid path (" + e.getReason() + "). " + FORMS);
        }
        if (!path.isAbsolute()) {
            throw new IllegalArgumentException("'" + text + "' is a relative path. " + FORMS);
        }
        return new Folder(path.normalize());
    }

    private static boolean startsWith(String text, String start) {
        return text.regionMatches(true, 0, start, 0, start.length());
    }
}
