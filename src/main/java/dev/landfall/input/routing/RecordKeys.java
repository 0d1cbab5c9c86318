package dev.landfall.input.routing;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.input.document.AvroDocument;
import dev.landfall.input.document.Document;
import dev.landfall.input.document.DocumentDecoder;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.document.SchemalessDocument;
import dev.landfall.input.mapping.RecordMapping;
import dev.landfall.input.mapping.TypeMapper;
import dev.landfall.input.mapping.TypeOptions;
import dev.landfall.json.JsonReader;
import dev.landfall.row.Row;
import dev.landfall.row.value.SchemalessValues;
import dev.landfall.table.PathNames;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads record keys. Most records need only the names of their key's fields, which cost no decoding. */
public final class RecordKeys {

    /** How a key's fields become columns. */
    public enum Reading {
        AS_THEY_ARE,
        /** Bytes are the UTF-8 of their column's value. */
        BYTES_AS_TEXT,
        /** The key of Debezium's flattened MongoDB: its {@code id} is the document's {@code _id}. */
        DOCUMENT_ID
    }

    /**
     * @param type null for a key with no schema
     * @param names null for no key, and empty for one that is no record
     */
    public record Layout(
            @Nullable RecordType type, @Nullable List<String> names, boolean bare, Reading reading) {
        public static final Layout NONE = new Layout(null, null, false);

        /** The source says that the table has no key. */
        public static final Layout KEYLESS = new Layout(null, List.of(), false);

        private static final Layout BARE = new Layout(null, List.of(), true);

        public Layout(@Nullable RecordType type, @Nullable List<String> names, boolean bare) {
            this(type, names, bare, Reading.AS_THEY_ARE);
        }

        public Layout read(Reading how) {
            return new Layout(type, names, bare, how);
        }

        public boolean hasBytes() {
            return type != null
                    && Arrays.stream(type.schemas)
                            .flatMap(schema -> schema.isUnion() ? schema.getTypes().stream() : Stream.of(schema))
                            .anyMatch(schema -> schema.getType() == org.apache.avro.Schema.Type.BYTES
                                    || schema.getType() == org.apache.avro.Schema.Type.FIXED);
        }

        boolean has(String name) {
            return names != null && names.contains(name);
        }
    }

    private final boolean parseJson;
    private final DocumentDecoder documents = new DocumentDecoder(false);
    private final Map<RecordType, RecordMapping> textColumns = new WeakHashMap<>();
    private final Row image = new Row();

    public RecordKeys(boolean parseJson) {
        this.parseJson = parseJson;
    }

    /** For inputs that never land the key's values. */
    public Layout layout(SinkRecord record) {
        Object key = record.key();
        if (key == null) {
            return Layout.NONE;
        }
        if (record.keySchema() != null
                && !(parseJson && record.keySchema().type().isPrimitive())) {
            RecordType type = documents.recordTypeOf(record.keySchema());
            return type == null ? Layout.BARE : new Layout(type, type.names, false);
        }
        return layout(document(record));
    }

    public static Layout layout(@Nullable Document key) {
        if (key == null) {
            return Layout.NONE;
        }
        return new Layout(key.type(), key.isRecord() ? key.names() : List.of(), !key.isRecord());
    }

    /** With {@code input.parse.json}, a key that is a JSON object is parsed. Any other stays as it is. */
    public @Nullable Document document(SinkRecord record) {
        Object key = record.key();
        boolean mayBeJson =
                parseJson && (record.keySchema() == null || record.keySchema().name() == null);
        Object parsed = mayBeJson && key != null ? parseOrNull(key) : null;
        try {
            return parsed instanceof Map ? SchemalessDocument.of(parsed) : documents.of(record.keySchema(), key);
        } catch (BadValueException e) {
            throw e.inField("(key)");
        }
    }

    private static @Nullable Object parseOrNull(Object key) {
        byte[] bytes = SchemalessValues.bytes(key);
        try {
            if (bytes != null) {
                return bytes.length > 0 && bytes[0] == '{' ? JsonReader.parseRecord(bytes) : null;
            }
            return key instanceof String text && text.stripLeading().startsWith("{")
                    ? JsonReader.parseRecord(text)
                    : null;
        } catch (BadValueException notJson) {
            return null;
        }
    }

    /** Equal for keys that came alike. It reads no value, so it refuses none. */
    public static long digest(Document key) {
        BinaryWriter bytes = new BinaryWriter(32);
        if (key instanceof AvroDocument avro) {
            bytes.writeRaw(avro.bytes, avro.from, avro.to - avro.from);
        } else {
            SchemalessValues.writeJson(((SchemalessDocument) key).fields(), bytes, 0);
        }
        return ByteBuffer.wrap(PathNames.sha256(bytes.toByteArray())).getLong();
    }

    /** A record as JSON, and anything else as its own text. */
    public @Nullable String text(SinkRecord record) {
        Document key = document(record);
        return key == null ? null : text(key);
    }

    public @Nullable String text(Document document) {
        if (document instanceof AvroDocument avro) {
            image.read(
                    avro,
                    textColumns.computeIfAbsent(
                            avro.type(),
                            type -> RecordMapping.of(
                                    type,
                                    new TypeMapper(TypeOptions.EXACT_TEXT, false),
                                    name -> true,
                                    name -> name,
                                    name -> false)));
        } else {
            image.clear(true, List.of());
            ((SchemalessDocument) document)
                    .fields()
                    .forEach((name, value) -> image.addLoose(String.valueOf(name), value));
        }
        return document.isRecord() ? image.json() : image.text(0);
    }
}
