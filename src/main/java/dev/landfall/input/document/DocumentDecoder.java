package dev.landfall.input.document;

import com.github.benmanes.caffeine.cache.Cache;
import dev.landfall.avro.SchemaParser;
import dev.landfall.avro.connect.RawAvro;
import dev.landfall.avro.connect.write.LosslessAvro;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Caches;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.Bytes;
import dev.landfall.json.JsonReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Turns the keys, or the values, of records into documents. Connect data with a schema is written as Avro first, so
 * that it takes the same path as undecoded Avro from here on. A document is valid until the next one is made.
 */
public final class DocumentDecoder {
    private static final int MAX_CACHED_SCHEMAS = 4096;
    private static final int KEPT_BYTES = 1 << 20;
    private static final long HEAP_BYTES_PER_SCHEMA_CHAR = 6;

    /**
     * The types that a whole message may have: one, or one for each branch of a union.
     *
     * @param choices by union index: a type, or null for the null branch; one entry if no index is to be read
     * @param bareBytes whether the message is top-level bytes, which have no length on the wire
     * @param bytes an estimate of the memory that the schema takes
     */
    private record Root(List<@Nullable RecordType> choices, boolean indexed, boolean bareBytes, long bytes) {}

    /** @param writer null for undecoded Avro */
    private record Decoding(
            Schema schema, Root root, @Nullable LosslessAvro writer) {}

    private final boolean parseJson;
    private final Predicate<org.apache.avro.Schema> isScalar;
    private final Cache<Schema, Decoding> byIdentity = Caches.<Schema, Decoding>weighed(
                    MAX_CACHED_SCHEMAS, (schema, decoding) -> decoding.root().bytes())
            .weakKeys()
            .build();
    private final Cache<String, Root> byText = Caches.<String, Root>weighed(
                    MAX_CACHED_SCHEMAS, (text, root) -> root.bytes())
            .build();
    private final BinaryWriter scratch = BinaryWriter.forRecord(Limits.RECORD_BYTES);

    /** Saves 20 ns a record in PipelineBenchmark. */
    private @Nullable Decoding last;

    /** @param isScalar whether a record stands for one value, so that its fields are not columns */
    public DocumentDecoder(boolean parseJson, Predicate<org.apache.avro.Schema> isScalar) {
        this.isScalar = isScalar;
        this.parseJson = parseJson;
    }

    /** Null for a null value. */
    public @Nullable Document of(@Nullable Schema declared, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        Schema schema = declared == null && value instanceof Struct struct ? struct.schema() : declared;
        if (parseJson && (schema == null || schema.name() == null || schema.type() == Schema.Type.STRING)) {
            byte[] bytes = Bytes.of(value);
            if (bytes != null || value instanceof String) {
                Object parsed = bytes != null ? JsonReader.parseRecord(bytes) : JsonReader.parseRecord((String) value);
                return parsed == null ? null : SchemalessDocument.of(parsed);
            }
        }
        return schema == null ? SchemalessDocument.of(value) : typed(decoding(schema), value);
    }

    /** Lets go of the memory that a large document took. */
    public void release() {
        scratch.clear(KEPT_BYTES);
    }

    /** The type that every value of this schema has, if it is one record. It costs no look at a value. */
    public @Nullable RecordType recordTypeOf(Schema schema) {
        List<@Nullable RecordType> choices = decoding(schema).root().choices();
        RecordType only = null;
        for (int i = 0; i < choices.size(); i++) {
            RecordType choice = choices.get(i);
            if (choice != null && (only != null || !choice.isRecord)) {
                return null;
            }
            only = choice == null ? only : choice;
        }
        return only;
    }

    private @Nullable Document typed(Decoding decoding, Object value) {
        release();
        if (decoding.writer() != null) {
            decoding.writer().write(value, scratch);
            return document(decoding.root(), scratch.array(), scratch.size());
        }
        byte[] body = Bytes.of(value);
        if (body == null) {
            throw new BadValueException("a transform changed undecoded Avro; transforms that read the value need"
                    + " payload.format=struct in the converter");
        }
        if (decoding.root().bareBytes()) {
            scratch.writeBytes(body);
            return document(decoding.root(), scratch.array(), scratch.size());
        }
        return document(decoding.root(), body, body.length);
    }

    private static @Nullable Document document(Root root, byte[] bytes, int length) {
        int from = 0;
        RecordType type = root.choices().get(0);
        if (root.indexed()) {
            BinaryReader in = new BinaryReader().reset(bytes, 0, length);
            type = root.choices().get(in.readIndex(root.choices().size()));
            from = in.position();
        }
        if (type == null) {
            AvroDocument.requireEnd(new BinaryReader().reset(bytes, from, length));
            return null;
        }
        return new AvroDocument(type, bytes, type.isRecord || !type.schemas[0].isUnion() ? from : 0, length);
    }

    private Decoding decoding(Schema schema) {
        if (last == null || last.schema() != schema) {
            last = byIdentity.get(schema, this::newDecoding);
        }
        return last;
    }

    /** Equal schemas share their types. They are compared as text, since Connect's equals() never ends on a recursive one. */
    private Decoding newDecoding(Schema schema) {
        String raw = RawAvro.avroSchemaText(schema);
        if (raw != null) {
            return new Decoding(
                    schema,
                    byText.get("raw " + raw, text -> root(SchemaParser.parseRegistered(raw, List.of()), text)),
                    null);
        }
        LosslessAvro writer = LosslessAvro.of(schema);
        return new Decoding(
                schema, byText.get(writer.avroSchema().toString(), text -> root(writer.avroSchema(), text)), writer);
    }

    /** A union of records is a topic of several kinds of record. Any other union of several types is one column. */
    private Root root(org.apache.avro.Schema schema, String text) {
        List<org.apache.avro.Schema> branches = schema.isUnion() ? schema.getTypes() : List.of(schema);
        List<org.apache.avro.Schema> present = branches.stream()
                .filter(branch -> branch.getType() != org.apache.avro.Schema.Type.NULL)
                .toList();
        if (branches.isEmpty()) {
            throw new BadValueException("the value's Avro schema is a union of nothing");
        }
        boolean oneColumn =
                present.size() > 1 && !present.stream().allMatch(branch -> RecordType.isRecord(branch, isScalar));
        RecordType wholeUnion = oneColumn ? new RecordType(schema, isScalar) : null;
        List<@Nullable RecordType> choices = new ArrayList<>();
        for (org.apache.avro.Schema branch : branches) {
            boolean isNull = branch.getType() == org.apache.avro.Schema.Type.NULL;
            choices.add(isNull ? null : oneColumn ? wholeUnion : new RecordType(branch, isScalar));
        }
        if (!oneColumn) {
            markLookalikes(choices);
        }
        return new Root(
                choices,
                schema.isUnion(),
                schema.getType() == org.apache.avro.Schema.Type.BYTES,
                HEAP_BYTES_PER_SCHEMA_CHAR * text.length());
    }

    private static void markLookalikes(List<@Nullable RecordType> choices) {
        Map<Set<String>, RecordType> byNames = new HashMap<>();
        for (RecordType choice : choices) {
            RecordType twin = choice == null ? null : byNames.put(Set.copyOf(choice.names), choice);
            if (choice != null && twin != null) {
                choice.hasLookalike = true;
                twin.hasLookalike = true;
            }
        }
    }
}
