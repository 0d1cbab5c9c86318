package dev.landfall.converter;

import java.util.HashMap;
import java.util.Map;

/** The converters that Jazzer's targets use. An input's first byte picks the schema. */
record FuzzedSchemas(LandfallAvroConverter struct, LandfallAvroConverter json) {
    private static final Map<Integer, FuzzedSchemas> MADE = new HashMap<>();

    static FuzzedSchemas pick(byte[] input) {
        return MADE.computeIfAbsent(input[0] & 0xff, seed -> {
            String schema = new RandomAvro(seed * 7919L).type(seed % 4).toString();
            return new FuzzedSchemas(
                    InlineRegistry.converter(schema, "struct"), InlineRegistry.converter(schema, "json"));
        });
    }
}
