package dev.landfall.converter;

import java.util.Arrays;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;

/** A target of {@code mvn -Pfuzz}: any body is refused, or means the same after it is read and written again. */
public final class DecoderFuzzer {
    private DecoderFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length == 0) {
            return;
        }
        FuzzedSchemas converters = FuzzedSchemas.pick(input);
        byte[] message = Messages.message(1, Arrays.copyOfRange(input, 1, input.length));
        SchemaAndValue read = readOrNull(converters.struct(), message);
        SchemaAndValue json = readOrNull(converters.json(), message);
        if (read == null || json == null || read.value() == null) {
            return;
        }
        byte[] again = converters.struct().fromConnectData("t", read.schema(), read.value());
        if (!json.equals(converters.json().toConnectData("t", again))) {
            throw new AssertionError("the value changed");
        }
    }

    private static SchemaAndValue readOrNull(LandfallAvroConverter converter, byte[] message) {
        try {
            return converter.toConnectData("t", message);
        } catch (DataException refused) {
            return null;
        }
    }
}
