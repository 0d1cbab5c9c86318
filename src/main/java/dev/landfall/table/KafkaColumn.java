package dev.landfall.table;

import java.util.Locale;

/** The parts of a Kafka record that can land after a table's own columns, in their order. */
public enum KafkaColumn {
    /** Always text, so that a table's schema does not depend on which records have a key. */
    KEY(ColumnType.of(ColumnKind.STRING).orNull()),
    TOPIC(ColumnType.of(ColumnKind.STRING)),
    PARTITION(ColumnType.of(ColumnKind.INT32)),
    OFFSET(ColumnType.of(ColumnKind.INT64)),
    TIMESTAMP(ColumnType.of(ColumnKind.TIMESTAMP_MICROS).orNull()),
    HEADERS(ColumnType.of(ColumnKind.JSON));

    public static final String PREFIX = "kafka__";
    public static final String TOPIC_NAME = TOPIC.field().name();

    private final ColumnType type;

    KafkaColumn(ColumnType type) {
        this.type = type;
    }

    public Field field() {
        return new Field(PREFIX + name().toLowerCase(Locale.ROOT), type);
    }
}
