package dev.landfall.store.s3;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Validators for {@link S3Settings}. An address may hold a password, so none is ever quoted. */
final class S3Validators {
    private static final int MAX_TAGS = 10;
    private static final Pattern TAG_TEXT = Pattern.compile("[\\p{L}\\p{N}\\p{Z}_.:/=+@-]*");

    private S3Validators() {}

    static ConfigDef.Validator matching(String pattern, String expected) {
        return quoting(expected, Pattern.compile(pattern).asMatchPredicate());
    }

    static ConfigDef.Validator oneOf(List<String> choices) {
        return quoting(
                "one of " + String.join(", ", choices), text -> choices.stream().anyMatch(text::equalsIgnoreCase));
    }

    static ConfigDef.Validator endpoint() {
        return new TextValidator("an http or https URL", text -> {
            URI uri = address(text, "https://host or http://host:port");
            if (uri.getRawUserInfo() != null) {
                throw new IllegalArgumentException(
                        "it holds credentials. Put them in s3.access.key.id and s3.secret.access.key.");
            }
        });
    }

    static ConfigDef.Validator proxy() {
        return new TextValidator("an http or https URL", text -> {
            URI uri = address(text, "http://host:port or http://user:password@host:port, with both percent-encoded");
            if (uri.getRawPath().length() > 1) {
                throw new IllegalArgumentException("a proxy's address has no path. Remove it.");
            }
        });
    }

    static ConfigDef.Validator tags() {
        return new TextValidator("up to " + MAX_TAGS + " key=value pairs", S3Validators::taggingHeader);
    }

    static String taggingHeader(String tags) {
        StringJoiner header = new StringJoiner("&");
        Set<String> keys = new HashSet<>();
        for (String pair : tags.split(",", -1)) {
            int equals = pair.indexOf('=');
            String key = equals < 0 ? "" : pair.substring(0, equals).strip();
            String value = pair.substring(equals + 1).strip();
            if (key.isEmpty()) {
                throw new IllegalArgumentException(
                        "'" + pair + "' is no tag. Write key=value pairs with commas between.");
            }
            String refused = "S3 refuses the tag '" + key + "'. ";
            if (key.length() > 128 || value.length() > 256) {
                throw new IllegalArgumentException(refused + "Use at most 128 characters in a key and 256 in a value.");
            }
            if (!TAG_TEXT.matcher(key + value).matches()) {
                throw new IllegalArgumentException(refused + "Use letters, digits, spaces and _.:/=+@-.");
            }
            if (!keys.add(key)) {
                throw new IllegalArgumentException("the tag '" + key + "' is given twice. Remove one.");
            }
            header.add(encode(key) + "=" + encode(value));
        }
        if (keys.size() > MAX_TAGS) {
            throw new IllegalArgumentException("S3 allows " + MAX_TAGS + " tags on an object. Remove some.");
        }
        return header.toString();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    private static URI address(String text, String form) {
        String problem = "it is no usable address. Use " + form + ".";
        try {
            URI uri = new URI(text);
            boolean web = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
            if (web
                    && uri.getHost() == null
                    && String.valueOf(uri.getRawAuthority()).contains("_")) {
                throw new IllegalArgumentException("a host name cannot hold '_'. Use an alias or the IP address.");
            }
            if (!web
                    || uri.getHost() == null
                    || uri.getPort() > 65535
                    || uri.getQuery() != null
                    || uri.getFragment() != null) {
                throw new IllegalArgumentException(problem);
            }
            return uri;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(problem);
        }
    }

    private static ConfigDef.Validator quoting(String expected, Predicate<String> valid) {
        return new TextValidator(expected, text -> {
            if (!valid.test(text)) {
                throw new IllegalArgumentException("'" + text + "' is not allowed. Use " + expected + ".");
            }
        });
    }

    /** {@code rule} throws an {@link IllegalArgumentException}. {@code toString} feeds the settings page. */
    private record TextValidator(String expected, Consumer<String> rule) implements ConfigDef.Validator {
        @Override
        public void ensureValid(String name, @Nullable Object value) {
            String text = S3Settings.textOf(value);
            try {
                if (text != null) {
                    rule.accept(text);
                }
            } catch (IllegalArgumentException e) {
                throw new ConfigException("Invalid " + name + ": " + e.getMessage());
            }
        }

        @Override
        public String toString() {
            return expected;
        }
    }
}
