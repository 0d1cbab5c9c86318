package dev.landfall.converter.wire;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;

import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.base.SettingsBuilder;
import dev.landfall.registry.RegistrySettings;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** The converter's own settings. Those for reaching a registry are {@link RegistrySettings}. */
public final class ConverterSettings {
    public static final String PAYLOAD_FORMAT = "payload.format";
    static final String OUTAGE_TIMEOUT = "schema.registry.outage.timeout.ms";

    private static final String ID_CLASSES = "io.confluent.kafka.serializers.schema.id.";

    /**
     * Settings of Confluent's converter that would change results, and that Landfall lacks. Each is refused unless it
     * has the value given here, which changes nothing.
     */
    private static final Map<String, String> UNSUPPORTED = Map.ofEntries(
            Map.entry("discard.type.doc.default", "false"),
            Map.entry("avro.use.logical.type.converters", "false"),
            Map.entry("avro.remove.java.properties", "false"),
            Map.entry("specific.avro.reader", "false"),
            Map.entry("schema.reflection", "false"),
            Map.entry("propagate.schema.tags", "false"),
            Map.entry("use.latest.with.metadata", ""),
            Map.entry("use.schema.guid", ""),
            Map.entry("schema.format", ""),
            Map.entry("rule.executors", ""),
            Map.entry("rule.actions", ""),
            Map.entry("subject.name.strategy.fallback.type", "TOPIC"),
            Map.entry("context.name.strategy", "io.confluent.kafka.serializers.context.NullContextNameStrategy"),
            Map.entry("key.schema.id.serializer", ID_CLASSES + "PrefixSchemaIdSerializer"),
            Map.entry("value.schema.id.serializer", ID_CLASSES + "PrefixSchemaIdSerializer"),
            Map.entry("key.schema.id.deserializer", ID_CLASSES + "DualSchemaIdDeserializer"),
            Map.entry("value.schema.id.deserializer", ID_CLASSES + "DualSchemaIdDeserializer"));

    public final boolean key;
    public final PayloadFormat format;
    final SubjectStrategy strategy;
    final ConversionOptions options;
    final boolean autoRegister;
    final boolean useLatest;
    final boolean latestStrict;
    final int latestTtlSeconds;
    final int schemaId;
    final boolean idStrict;
    final long outageMillis;

    public ConverterSettings(Map<String, ?> settings, boolean key) {
        UNSUPPORTED.forEach((name, harmless) -> {
            Object given = settings.get(name);
            String text = given instanceof Class<?> type
                    ? type.getName()
                    : given == null ? "" : given.toString().strip();
            if (!text.isEmpty() && !text.equalsIgnoreCase(harmless)) {
                throw new ConfigException(
                        name,
                        text,
                        "Landfall lacks this setting of Confluent's converter, and ignoring it would change results; remove it");
            }
        });
        AbstractConfig config = new AbstractConfig(defineOwn(new ConfigDef()), settings, false);
        String strategyKey = (key ? "key" : "value") + ".subject.name.strategy";
        this.key = key;
        format = PayloadFormat.valueOf(config.getString(PAYLOAD_FORMAT).toUpperCase(Locale.ROOT));
        strategy = SubjectStrategy.parse(strategyKey, config.getString(strategyKey));
        options = new ConversionOptions(
                config.getBoolean("connect.meta.data"),
                config.getBoolean("enhanced.avro.schema.support"),
                config.getBoolean("generalized.sum.type.support"),
                config.getBoolean("scrub.invalid.names"),
                config.getBoolean("ignore.default.for.nullables"),
                config.getBoolean("allow.optional.map.keys"),
                config.getBoolean("flatten.singleton.unions"));
        autoRegister = config.getBoolean("auto.register.schemas");
        useLatest = config.getBoolean("use.latest.version");
        latestStrict = config.getBoolean("latest.compatibility.strict");
        latestTtlSeconds = config.getInt("latest.cache.ttl.sec");
        schemaId = config.getInt("use.schema.id");
        idStrict = config.getBoolean("id.compatibility.strict");
        outageMillis = config.getLong(OUTAGE_TIMEOUT);
    }

    public static ConfigDef definition() {
        return RegistrySettings.define(defineOwn(new ConfigDef()));
    }

    private static ConfigDef defineOwn(ConfigDef definition) {
        SettingsBuilder settings = new SettingsBuilder(definition);
        ConfigDef.Validator strategies = ConfigDef.LambdaValidator.with(
                SubjectStrategy::parse, () -> "[TopicNameStrategy, RecordNameStrategy, TopicRecordNameStrategy]");

        settings.text(PAYLOAD_FORMAT, "struct")
                .importance(HIGH)
                .validator(ConfigDef.CaseInsensitiveValidString.in("struct", "json", "avro"))
                .doc(
                        "What a message is on Connect's side. `struct`: Connect data. `json`: JSON text. `avro`: the undecoded body, which is the fast path into Landfall's sink.");
        settings.number(OUTAGE_TIMEOUT, 240_000L)
                .importance(MEDIUM)
                .validator(atLeast(0))
                .doc(
                        "How long to wait for a registry or catalog that does not answer. Then the task fails; no record is skipped. Keep it below the consumer's `max.poll.interval.ms`.");
        settings.flag("auto.register.schemas", true)
                .importance(HIGH)
                .doc(
                        "Whether writing registers the record's schema. While it is true, `use.schema.id` and `use.latest.version` do not apply to writing, unless `payload.format` is `json`.");
        settings.integer("use.schema.id", -1)
                .importance(MEDIUM)
                .validator(atLeast(-1))
                .doc("The ID of the schema to write with, or -1.");
        settings.flag("id.compatibility.strict", true)
                .doc("Whether the schema of `use.schema.id` must be backward compatible with the record's own.");
        settings.flag("use.latest.version", false)
                .importance(MEDIUM)
                .doc("Whether to write with the subject's latest version, and to read every message as that version.");
        settings.flag("latest.compatibility.strict", true)
                .doc("Whether the latest version must be backward compatible with the record's own schema.");
        settings.integer("latest.cache.ttl.sec", -1)
                .validator(atLeast(-1))
                .doc("After how many seconds to ask again which version is the latest, or -1 for never.");
        settings.text("key.subject.name.strategy", SubjectStrategy.DEFAULT)
                .importance(MEDIUM)
                .validator(strategies)
                .doc(
                        "How a key's subject is named: the name of one of Confluent's strategy classes, which need not be installed.");
        settings.text("value.subject.name.strategy", SubjectStrategy.DEFAULT)
                .importance(MEDIUM)
                .validator(strategies)
                .doc(
                        "How a value's subject is named: the name of one of Confluent's strategy classes, which need not be installed.");
        settings.flag("connect.meta.data", true)
                .doc("Whether an Avro schema carries the Connect schema's name, version, doc, default and parameters.");
        settings.flag("enhanced.avro.schema.support", false)
                .doc(
                        "Whether enums are written as enums, not strings, and a union's branches are named with their namespaces.");
        settings.flag("generalized.sum.type.support", false)
                .doc(
                        "Whether enums and unions take the Connect form that Confluent's Avro, Protobuf and JSON Schema converters share.");
        settings.flag("scrub.invalid.names", false)
                .doc("Whether to replace characters that Avro forbids in a name, instead of refusing the record.");
        settings.flag("ignore.default.for.nullables", true)
                .doc(
                        "Whether a null in an optional field stays null. If false, it is written as the field's default, as Confluent's converter does by default.");
        settings.flag("allow.optional.map.keys", false)
                .doc(
                        "Whether a map whose keys are optional strings is written as an Avro map, not as an array of entries.");
        settings.flag("flatten.singleton.unions", true).doc("Whether a union of one type is read as that type.");
        return definition;
    }
}
