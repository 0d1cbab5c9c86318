package dev.landfall.converter.wire;

import dev.landfall.base.BadValueException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Confluent's ways to name the subject of a message. */
enum SubjectStrategy {
    TOPIC,
    RECORD,
    TOPIC_RECORD;

    private static final String PACKAGE = "io.confluent.kafka.serializers.subject.";
    static final String DEFAULT = PACKAGE + "TopicNameStrategy";

    static SubjectStrategy parse(String key, Object value) {
        return switch (String.valueOf(value).replace(PACKAGE, "")) {
            case "TopicNameStrategy", "AssociatedNameStrategy" -> TOPIC;
            case "RecordNameStrategy" -> RECORD;
            case "TopicRecordNameStrategy" -> TOPIC_RECORD;
            default ->
                throw new ConfigException(
                        key,
                        value,
                        "it must be " + DEFAULT + ", or RecordNameStrategy or TopicRecordNameStrategy of that package");
        };
    }

    /** Null if the subject depends on a record's name, and {@code schema} is unknown or no record. */
    @Nullable
    String subject(String topic, boolean key, @Nullable Schema schema) {
        if (this == TOPIC) {
            return topic + (key ? "-key" : "-value");
        }
        if (schema == null) {
            return null;
        }
        List<Schema> types = !schema.isUnion()
                ? List.of(schema)
                : schema.getTypes().stream()
                        .filter(type -> type.getType() != Schema.Type.NULL)
                        .toList();
        if (types.size() != 1 || types.get(0).getType() != Schema.Type.RECORD) {
            return null;
        }
        return (this == RECORD ? "" : topic + "-") + types.get(0).getFullName();
    }

    String requiredSubject(String topic, boolean key, @Nullable Schema schema) {
        String subject = subject(topic, key, schema);
        if (subject == null) {
            throw new BadValueException(
                    (key ? "key" : "value")
                            + ".subject.name.strategy names the subject after a record, but this is none; use TopicNameStrategy");
        }
        return subject;
    }
}
