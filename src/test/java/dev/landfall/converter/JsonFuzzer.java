package dev.landfall.converter;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.kafka.connect.errors.DataException;

/** A target of {@code mvn -Pfuzz}: any text is refused, or gives a message whose own JSON gives that message again. */
public final class JsonFuzzer {
    private JsonFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        LandfallAvroConverter json = FuzzedSchemas.pick(input).json();
        byte[] message;
        try {
            message = json.fromConnectData("t", null, new String(input, 1, input.length - 1, StandardCharsets.UTF_8));
        } catch (DataException refused) {
            return;
        }
        if (!Arrays.equals(
                message,
                json.fromConnectData("t", null, json.toConnectData("t", message).value()))) {
            throw new AssertionError("the value changed");
        }
    }
}
