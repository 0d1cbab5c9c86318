package dev.landfall.converter;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** Short ways to write the converter's inputs. */
public final class Messages {
    private Messages() {}

    public static byte[] message(int id, String bodyHex) {
        return message(id, HexFormat.of().parseHex(bodyHex));
    }

    public static byte[] message(int id, byte[] body) {
        return ByteBuffer.allocate(5 + body.length)
                .put((byte) 0)
                .putInt(id)
                .put(body)
                .array();
    }

    /** JSON with single quotes for double ones. */
    public static String json(String text) {
        return text.replace('\'', '"');
    }

    /** A record named R. */
    public static String record(String fields) {
        return json("{'type':'record','name':'R','fields':[" + fields + "]}");
    }

    /** @param more keys and values in turn */
    public static LandfallAvroConverter converter(Map<String, String> settings, String... more) {
        Map<String, String> all = new HashMap<>(settings);
        for (int i = 0; i < more.length; i += 2) {
            all.put(more[i], more[i + 1]);
        }
        LandfallAvroConverter converter = new LandfallAvroConverter();
        converter.configure(all, false);
        return converter;
    }
}
