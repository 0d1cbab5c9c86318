package dev.landfall.store.s3;

import dev.landfall.base.SettingsBuilder;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** The {@code s3.*} settings. A blank value counts as not set. */
public final class S3Settings {
    public static final String CONDITIONAL_WRITES = "s3.conditional.writes";

    static final String REGION = "s3.region";
    static final String ENDPOINT = "s3.endpoint";
    static final String PATH_STYLE = "s3.path.style";
    static final String ACCESS_KEY = "s3.access.key.id";
    static final String SECRET_KEY = "s3.secret.access.key";
    static final String SESSION_TOKEN = "s3.session.token";
    static final String ROLE = "s3.role.arn";
    static final String EXTERNAL_ID = "s3.role.external.id";
    static final String SSE = "s3.sse";
    static final String KMS_KEY = "s3.sse.kms.key.id";
    static final String STORAGE_CLASS = "s3.storage.class";
    static final String TAGS = "s3.tags";
    static final String PROXY = "s3.proxy.url";

    private static final List<String> ENCRYPTIONS = List.of("none", "AES256", "aws:kms", "aws:kms:dsse");
    private static final List<String> STORAGE_CLASSES =
            List.of("STANDARD", "STANDARD_IA", "ONEZONE_IA", "INTELLIGENT_TIERING", "GLACIER_IR", "REDUCED_REDUNDANCY");

    private final Map<String, ?> values;

    private S3Settings(Map<String, ?> values) {
        this.values = values;
    }

    /** Adds every {@code s3.*} key to {@code definition}, and returns it. */
    public static ConfigDef define(ConfigDef definition) {
        SettingsBuilder settings = new SettingsBuilder(definition);
        settings.group("S3");
        settings.text(REGION, null)
                .title("Region")
                .importance(Importance.MEDIUM)
                .validator(S3Validators.matching("[a-z0-9][A-Za-z0-9-]*", "a region such as eu-west-1"))
                .doc("The bucket's region. If not set, it comes from `AWS_REGION`, the AWS profile or the instance;"
                        + " with `s3.endpoint` the last resort is `us-east-1`.");
        settings.text(ENDPOINT, null)
                .title("Endpoint")
                .importance(Importance.MEDIUM)
                .validator(S3Validators.endpoint())
                .doc("The address of an S3-compatible store or a private endpoint. Leave it out for Amazon S3.");
        settings.flag(PATH_STYLE, null)
                .title("Path-style addresses")
                .doc("Whether the bucket goes in the path and not in the host name. If not set, it does when"
                        + " `s3.endpoint` is set.");
        settings.secret(ACCESS_KEY)
                .title("Access key ID")
                .doc("An access key. If not set, credentials come from the AWS default chain: system properties,"
                        + " environment, web identity, profile, container, instance.");
        settings.secret(SECRET_KEY).title("Secret access key").doc("The secret of `s3.access.key.id`.");
        settings.secret(SESSION_TOKEN)
                .title("Session token")
                .doc("The token of a temporary access key. It is not refreshed: prefer `s3.role.arn`.");
        settings.text(ROLE, null)
                .title("Role")
                .validator(S3Validators.matching(
                        "arn:[^:\\s]+:[^:\\s]+:[^:\\s]*:[^:\\s]*:\\S+",
                        "an ARN such as arn:aws:iam::123456789012:role/lake"))
                .doc("A role to assume with the credentials above. Its session is refreshed before it expires.");
        settings.secret(EXTERNAL_ID)
                .title("External ID")
                .doc("The external ID that the trust policy of `s3.role.arn` demands.");
        settings.text(SSE, "none")
                .title("Encryption")
                .validator(S3Validators.oneOf(ENCRYPTIONS))
                .doc("The server-side encryption to ask for on every write. `none` leaves it to the bucket's default.");
        settings.text(KMS_KEY, null)
                .title("KMS key")
                .validator(S3Validators.matching("[!-~]+", "a KMS key's ID, ARN or alias"))
                .doc("The key for `s3.sse=aws:kms` or `aws:kms:dsse`. If not set, S3 uses the key that AWS manages.");
        settings.text(STORAGE_CLASS, null)
                .title("Storage class")
                .validator(S3Validators.oneOf(STORAGE_CLASSES))
                .doc("The storage class of data files and `.dfm` files. Classes that need a restore are left to"
                        + " lifecycle rules, because recovery may read a file back.");
        settings.text(TAGS, null)
                .title("Tags")
                .validator(S3Validators.tags())
                .doc("Tags for data files and `.dfm` files, as in `team=data,tier=raw`.");
        settings.secret(PROXY)
                .title("Proxy")
                .validator(S3Validators.proxy())
                .doc("An HTTP proxy for S3 and STS, as `http://host:port` or `http://user:password@host:port`. If not"
                        + " set, the JVM's and the environment's proxy settings apply.");
        settings.flag(CONDITIONAL_WRITES, true)
                .title("Conditional writes")
                .doc("Set it to `false` only for a store without `If-Match` and `If-None-Match`. Each write then"
                        + " follows a read, which is safe only with one writer that never stalls.");
        return definition;
    }

    /**
     * Reads a configuration whose definition went through {@link #define}.
     *
     * @throws ConfigException for the first of {@link #problems}
     */
    public static S3Settings from(AbstractConfig config) {
        Map<String, Object> values = new HashMap<>(config.values());
        problems(values).values().stream().findFirst().ifPresent(problem -> {
            throw new ConfigException(problem);
        });
        return new S3Settings(values);
    }

    /** Parses settings as a user wrote them. Other keys are ignored. */
    public static S3Settings of(Map<String, ?> settings) {
        return from(new AbstractConfig(define(new ConfigDef()), settings, false));
    }

    /** The faults that lie between settings, by the key to change. Keys may be missing and values null. */
    public static Map<String, String> problems(Map<String, Object> parsedValues) {
        S3Settings settings = new S3Settings(parsedValues);
        Map<String, String> problems = new LinkedHashMap<>();
        settings.require(SECRET_KEY, ACCESS_KEY, problems);
        settings.require(ACCESS_KEY, SECRET_KEY, problems);
        settings.require(ACCESS_KEY, SESSION_TOKEN, problems);
        settings.require(ROLE, EXTERNAL_ID, problems);
        String encryption = settings.encryption();
        if (settings.text(KMS_KEY) != null && (encryption == null || !encryption.startsWith("aws:kms"))) {
            problems.put(
                    SSE,
                    KMS_KEY + " is set, but " + SSE + " does not use KMS. Set " + SSE + "=aws:kms, or remove " + KMS_KEY
                            + ".");
        }
        return problems;
    }

    public boolean conditionalWrites() {
        return !Boolean.FALSE.equals(values.get(CONDITIONAL_WRITES));
    }

    @Nullable
    String text(String key) {
        return textOf(values.get(key));
    }

    @Nullable
    URI uri(String key) {
        String text = text(key);
        return text == null ? null : URI.create(text);
    }

    boolean pathStyle() {
        return values.get(PATH_STYLE) instanceof Boolean chosen ? chosen : text(ENDPOINT) != null;
    }

    /** As S3 spells it, or null for none. */
    @Nullable
    String encryption() {
        String chosen = text(SSE);
        return ENCRYPTIONS.stream()
                .skip(1)
                .filter(name -> name.equalsIgnoreCase(chosen))
                .findFirst()
                .orElse(null);
    }

    @Nullable
    String storageClass() {
        String chosen = text(STORAGE_CLASS);
        return chosen == null ? null : chosen.toUpperCase(Locale.ROOT);
    }

    /** The {@code x-amz-tagging} header, or null for no tags. */
    @Nullable
    String tagging() {
        String tags = text(TAGS);
        return tags == null ? null : S3Validators.taggingHeader(tags);
    }

    static @Nullable String textOf(@Nullable Object value) {
        Object plain = value instanceof Password password ? password.value() : value;
        return plain == null || plain.toString().isBlank()
                ? null
                : plain.toString().strip();
    }

    private void require(String needed, String by, Map<String, String> problems) {
        if (text(by) != null && text(needed) == null) {
            problems.putIfAbsent(needed, by + " needs " + needed + ". Set it, or remove " + by + ".");
        }
    }
}
