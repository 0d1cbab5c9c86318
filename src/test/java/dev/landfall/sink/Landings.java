package dev.landfall.sink;

import java.nio.file.Path;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** Makes small landings with the real task, for tests outside this package. */
public final class Landings {
    private static final Schema ORDER = SchemaBuilder.struct()
            .field("id", Schema.INT64_SCHEMA)
            .field("tags", SchemaBuilder.array(Schema.INT32_SCHEMA).optional())
            .field("note", Schema.OPTIONAL_STRING_SCHEMA)
            .build();

    private Landings() {}

    /** Lands the offsets from {@code from} to before {@code to} of the topic {@code orders}, in batches of three. */
    public static void orders(Path lake, int from, int to, String... settings) {
        try (TestSink sink = new TestSink(lake, settings)) {
            sink.seek(from);
            for (long id = from; id < to; id++) {
                sink.put(Data.struct(ORDER, id, null, id % 2 == 0 ? "a,\"b\"\n\\" : null));
                if (id % 3 == 2) {
                    sink.flush();
                }
            }
            sink.flush();
        }
    }
}
