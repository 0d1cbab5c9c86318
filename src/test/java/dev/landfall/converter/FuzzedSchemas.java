package dev.landfall.converter;

import java.util.List;
import java.util.stream.LongStream;

/** The converters that Jazzer's targets use. An input's first byte picks the schema. */
record FuzzedSchemas(LandfallAvroConverter struct, LandfallAvroConverter json) {
    private static final List<FuzzedSchemas> ALL = LongStream.range(0, 256)
            .mapToObj(seed -> new RandomAvro(seed * 7919).type((int) seed % 4).toString())
            .map(schema -> new FuzzedSchemas(
                    InlineRegistry.converter(schema, "struct"), InlineRegistry.converter(schema, "json")))
            .toList();

    static FuzzedSchemas pick(byte[] input) {
        return ALL.get(input[0] & 0xff);
    }
}
