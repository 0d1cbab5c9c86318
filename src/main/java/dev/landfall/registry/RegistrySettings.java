package dev.landfall.registry;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LIST;
import static org.apache.kafka.common.config.ConfigDef.Type.PASSWORD;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.landfall.store.s3.S3Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;

/** The settings that say which registry to use and how to reach it. */
public final class RegistrySettings {
    public static final String URL = "schema.registry.url";
    public static final String CATALOG_URL = "schema.catalog.url";
    public static final String NAME = "schema.registry.name";
    static final String TYPE = "schema.registry.type";
    public static final String NORMALIZE = "normalize.schemas";
    public static final String BASIC_SOURCE = "basic.auth.credentials.source";
    public static final String USER_INFO = "basic.auth.user.info";
    public static final String BEARER = "bearer.auth.";
    public static final String BEARER_SOURCE = BEARER + "credentials.source";
    public static final String SSL = "schema.registry.ssl.";

    private static final String OPTIONAL_PREFIX = "schema.registry.";
    private static final List<String> MAY_BE_PREFIXED = List.of("basic.", "bearer.", "proxy.", "http.", "request.");
    private static final ConfigDef DEFINITION = define(new ConfigDef());

    private final AbstractConfig config;

    public RegistrySettings(Map<String, ?> settings) {
        Map<String, Object> all = new HashMap<>(settings);
        settings.forEach((key, value) -> {
            if (MAY_BE_PREFIXED.stream().anyMatch(start -> key.startsWith(OPTIONAL_PREFIX + start))) {
                all.put(key.substring(OPTIONAL_PREFIX.length()), value);
            }
        });
        config = new AbstractConfig(DEFINITION, all, false);
    }

    public static ConfigDef define(ConfigDef definition) {
        definition
                .define(
                        URL,
                        LIST,
                        "",
                        HIGH,
                        "The URLs of a Confluent Schema Registry, or of anything with its REST API. If one fails, the next is tried. Set this, `schema.catalog.url`, or both.")
                .define(
                        CATALOG_URL,
                        STRING,
                        "",
                        HIGH,
                        "A catalog of schemas that every worker shares: `s3://bucket/prefix`, `file:///dir` or an absolute path. Alone, it is the registry. With `schema.registry.url`, it keeps a copy of each schema, for outages.")
                .define(
                        NAME,
                        STRING,
                        "",
                        MEDIUM,
                        "The registry within the catalog. If empty: `confluent` when `schema.registry.url` is set, else `standalone`.")
                .define(
                        TYPE,
                        STRING,
                        "",
                        LOW,
                        "`confluent`, `standalone`, or the type of a `SchemaRegistry` that you add to the plugin. If empty, it follows from the URLs that are set.")
                .define(
                        NORMALIZE,
                        BOOLEAN,
                        false,
                        LOW,
                        "Whether a Confluent registry normalizes a schema when it registers it or looks it up.")
                .define(
                        "http.connect.timeout.ms",
                        INT,
                        60_000,
                        atLeast(0),
                        LOW,
                        "How long to wait for a connection to the registry.")
                .define(
                        "http.read.timeout.ms",
                        INT,
                        60_000,
                        atLeast(0),
                        LOW,
                        "How long to wait for the registry's answer.")
                .define("proxy.host", STRING, "", LOW, "The HTTP proxy through which to reach the registry.")
                .define("proxy.port", INT, -1, ConfigDef.Range.between(-1, 65_535), LOW, "The port of `proxy.host`.");
        defineLogin(definition);
        defineTls(definition);
        return S3Settings.define(definition);
    }

    private static void defineLogin(ConfigDef definition) {
        definition
                .define(
                        BASIC_SOURCE,
                        STRING,
                        "URL",
                        MEDIUM,
                        "Where the login for basic authentication is: `URL` (before an `@` in the registry's URL, if any), `USER_INFO` (in `basic.auth.user.info`) or `SASL_INHERIT` (in `sasl.jaas.config`).")
                .define(USER_INFO, PASSWORD, null, MEDIUM, "The login for basic authentication, as `user:password`.")
                .define(
                        "sasl.jaas.config",
                        PASSWORD,
                        null,
                        LOW,
                        "A JAAS entry whose `username` and `password` serve `SASL_INHERIT`.")
                .define(
                        BEARER_SOURCE,
                        STRING,
                        "",
                        MEDIUM,
                        "`STATIC_TOKEN` to send `bearer.auth.token`, or `OAUTHBEARER` to fetch and refresh tokens with client credentials.")
                .define(BEARER + "token", PASSWORD, null, MEDIUM, "The token for `STATIC_TOKEN`.")
                .define(BEARER + "issuer.endpoint.url", STRING, "", MEDIUM, "The OAuth token endpoint.")
                .define(BEARER + "client.id", STRING, "", MEDIUM, "The OAuth client's ID.")
                .define(BEARER + "client.secret", PASSWORD, null, MEDIUM, "The OAuth client's secret.")
                .define(BEARER + "scope", STRING, "", LOW, "The OAuth scope to ask for.")
                .define(
                        BEARER + "cache.expiry.buffer.seconds",
                        INT,
                        300,
                        atLeast(0),
                        LOW,
                        "How long before it expires a token is replaced. A token is used for at least half of its life.")
                .define(
                        BEARER + "logical.cluster",
                        STRING,
                        "",
                        LOW,
                        "Confluent Cloud's registry cluster, sent in the header `target-sr-cluster`.")
                .define(
                        BEARER + "identity.pool.id",
                        STRING,
                        "",
                        LOW,
                        "Confluent Cloud's identity pool, sent in the header `Confluent-Identity-Pool-Id`.");
    }

    private static void defineTls(ConfigDef definition) {
        definition
                .define(
                        SSL + "truststore.location",
                        STRING,
                        "",
                        MEDIUM,
                        "The file of certificates to trust. If empty, the JVM's are trusted.")
                .define(SSL + "truststore.password", PASSWORD, null, MEDIUM, "The trust store's password.")
                .define(SSL + "truststore.type", STRING, "JKS", LOW, "`JKS`, `PKCS12` or `PEM`.")
                .define(SSL + "truststore.certificates", PASSWORD, null, LOW, "The certificates to trust, as PEM text.")
                .define(
                        SSL + "keystore.location",
                        STRING,
                        "",
                        MEDIUM,
                        "The file with the client's key and certificate, for mutual TLS.")
                .define(SSL + "keystore.password", PASSWORD, null, MEDIUM, "The key store's password.")
                .define(SSL + "keystore.type", STRING, "JKS", LOW, "`JKS`, `PKCS12` or `PEM`.")
                .define(SSL + "keystore.key", PASSWORD, null, LOW, "The client's PKCS#8 key, as PEM text.")
                .define(
                        SSL + "keystore.certificate.chain",
                        PASSWORD,
                        null,
                        LOW,
                        "The client's certificates, as PEM text.")
                .define(SSL + "key.password", PASSWORD, null, LOW, "The key's password, if it is not the key store's.")
                .define(SSL + "protocol", STRING, "TLSv1.3", LOW, "The newest TLS version to offer.")
                .define(
                        SSL + "provider",
                        STRING,
                        "",
                        LOW,
                        "The security provider for TLS. If empty, the JVM's default.")
                .define(
                        SSL + "keymanager.algorithm",
                        STRING,
                        "",
                        LOW,
                        "The key manager's algorithm. If empty, the JVM's default.")
                .define(
                        SSL + "trustmanager.algorithm",
                        STRING,
                        "",
                        LOW,
                        "The trust manager's algorithm. If empty, the JVM's default.")
                .define(
                        SSL + "endpoint.identification.algorithm",
                        STRING,
                        "https",
                        LOW,
                        "If empty or `none`, the registry's host name is not checked against its certificate.");
    }

    /** A string or password setting; empty if it is not set. */
    public String text(String key) {
        Object value = config.values().get(key);
        return value instanceof Password password ? password.value() : value == null ? "" : value.toString();
    }

    public String required(String key, String because) {
        if (text(key).isEmpty()) {
            throw new ConfigException(key + " must be set, because " + because);
        }
        return text(key);
    }

    public String choice(String key, String... allowed) {
        String value = text(key).toUpperCase(Locale.ROOT);
        if (!value.isEmpty() && !List.of(allowed).contains(value)) {
            throw new ConfigException(key, text(key), "it must be one of " + String.join(", ", allowed));
        }
        return value;
    }

    public AbstractConfig config() {
        return config;
    }
}
