package dev.landfall.avro;

import dev.landfall.base.bytes.BinaryReader;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What Kafka Streams and ksqlDB append to the key of a windowed result. Times are big-endian epoch milliseconds. */
public enum WindowedKey {
    /** The window's end, then its start. */
    SESSION(16, 2, "a session-windowed key of Kafka Streams or ksqlDB"),
    /** The window's start. */
    TIME(8, 1, "a windowed key of Kafka Streams or ksqlDB"),
    /** The window's start, then a sequence number. */
    CHANGELOG(12, 1, "a windowed key from a Kafka Streams window store's changelog");

    /** A believable time lies between these, which are the years 1987 and 2109. */
    private static final long EARLIEST = 1L << 39;

    private static final long LATEST = 1L << 42;

    private final int suffixLength;
    private final int times;
    private final String description;

    WindowedKey(int suffixLength, int times, String description) {
        this.suffixLength = suffixLength;
        this.times = times;
        this.description = description;
    }

    /** The kind whose suffix is exactly what is left to read, or null. */
    public static @Nullable WindowedKey leftIn(BinaryReader in) {
        return Arrays.stream(values())
                .filter(kind -> kind.suffixLength == in.remaining()
                        && kind.hasTimesBefore(in.array(), in.position() + in.remaining()))
                .findFirst()
                .orElse(null);
    }

    public int suffixLength() {
        return suffixLength;
    }

    /** Whether the bytes before {@code end} are a key and a suffix of this kind with believable times. */
    public boolean hasTimesBefore(byte[] bytes, int end) {
        if (end <= suffixLength) {
            return false;
        }
        ByteBuffer suffix = ByteBuffer.wrap(bytes, end - suffixLength, suffixLength);
        for (int i = 0; i < times; i++) {
            long millis = suffix.getLong();
            if (millis < EARLIEST || millis > LATEST) {
                return false;
            }
        }
        return true;
    }

    /** The cause and the fix. It completes "it is probably ...". */
    public String explain() {
        return description + ", whose last " + suffixLength + " bytes hold the window; have the producer write a plain"
                + " key, or set key.converter=org.apache.kafka.connect.converters.ByteArrayConverter";
    }
}
