package dev.landfall.avro.connect;

import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** The logical types that both Connect and Avro have. */
public enum ConnectLogicalType {
    DECIMAL(Decimal.LOGICAL_NAME, Schema.Type.BYTES, "decimal"),
    DATE(Date.LOGICAL_NAME, Schema.Type.INT32, "date"),
    TIME(Time.LOGICAL_NAME, Schema.Type.INT32, "time-millis"),
    TIMESTAMP(Timestamp.LOGICAL_NAME, Schema.Type.INT64, "timestamp-millis");

    public static final long MILLIS_PER_DAY = 86_400_000L;

    public final String connectName;
    public final Schema.Type type;
    public final String avroName;

    ConnectLogicalType(String connectName, Schema.Type type, String avroName) {
        this.connectName = connectName;
        this.type = type;
        this.avroName = avroName;
    }

    public static @Nullable ConnectLogicalType of(Schema schema) {
        for (ConnectLogicalType logical : values()) {
            if (logical.type == schema.type() && logical.connectName.equals(schema.name())) {
                return logical;
            }
        }
        return null;
    }
}
