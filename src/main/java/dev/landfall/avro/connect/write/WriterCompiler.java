package dev.landfall.avro.connect.write;

import static org.apache.avro.Schema.create;
import static org.apache.avro.Schema.createUnion;

import dev.landfall.avro.connect.ConnectLogicalType;
import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.AvroTypeException;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema.Type;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns one Connect schema into an Avro schema and the tree of writers for it. It follows Confluent's rules, or the
 * lossless ones of {@link LosslessAvro}.
 */
final class WriterCompiler {
    record Compiled(org.apache.avro.Schema avro, ValueWriter writer) {}

    private record Definition(Schema source, Compiled compiled) {}

    /** Narrows the search for an earlier definition. */
    private record Kind(Type type, @Nullable String name, List<String> fields) {}

    private final ConversionOptions mapping;
    private final boolean lossless;
    private final AvroNames names;
    private final SchemaAnnotator annotator;
    private final Map<Kind, List<Definition>> definitions = new HashMap<>();

    /** Empty while the union is being compiled, and if its branches form no legal union. */
    private final Map<Schema, Optional<Compiled>> unions = new IdentityHashMap<>();

    WriterCompiler(ConversionOptions mapping, boolean lossless) {
        this.mapping = mapping;
        this.lossless = lossless;
        this.names = new AvroNames(mapping.scrubNames(), lossless);
        this.annotator = new SchemaAnnotator(mapping, lossless, names);
    }

    Compiled compile(@Nullable Schema schema, int depth) {
        if (schema == null) {
            return new Compiled(AnyValueWriter.SCHEMA, AnyValueWriter::write);
        }
        if (AnnotationKeys.isUnion(schema)) {
            Optional<Compiled> union = union(schema, depth);
            if (union.isPresent()) {
                return union.get();
            }
        }
        Compiled present = required(schema, depth, false);
        if (!schema.isOptional()) {
            return present;
        }
        boolean nullLast = !lossless && schema.defaultValue() != null && schema.type() != Schema.Type.STRUCT;
        return new Compiled(
                nullLast
                        ? createUnion(present.avro(), create(Type.NULL))
                        : createUnion(create(Type.NULL), present.avro()),
                ValueWriter.nullable(present.writer(), nullLast ? 1 : 0));
    }

    /** @param keepNamed whether an enum or a fixed must stay one, to differ from another branch of its union */
    private Compiled required(Schema schema, int depth, boolean keepNamed) {
        return switch (schema.type()) {
            case STRUCT -> record(schema, depth);
            case MAP -> map(schema, Limits.deeperSchema(depth));
            case ARRAY -> {
                Compiled items = compile(schema.valueSchema(), Limits.deeperSchema(depth));
                yield annotated(
                        schema,
                        org.apache.avro.Schema.createArray(items.avro()),
                        CollectionWriters.array(items.writer()));
            }
            case STRING -> text(schema, keepNamed);
            case BYTES -> bytes(schema, keepNamed);
            case INT8, INT16, INT32 -> leaf(schema, Type.INT);
            case INT64 -> leaf(schema, Type.LONG);
            case FLOAT32 -> leaf(schema, Type.FLOAT);
            case FLOAT64 -> leaf(schema, Type.DOUBLE);
            case BOOLEAN -> leaf(schema, Type.BOOLEAN);
        };
    }

    private Compiled leaf(Schema schema, Type type) {
        ConnectLogicalType logical = ConnectLogicalType.of(schema);
        ValueWriter writer = logical == null
                ? LeafWriters.primitive(schema.type())
                : switch (logical) {
                    case DECIMAL -> LeafWriters.decimal(SchemaAnnotator.scale(schema), -1, lossless);
                    case DATE -> LeafWriters::writeDate;
                    case TIME -> LeafWriters.time(lossless);
                    case TIMESTAMP -> LeafWriters::writeTimestamp;
                };
        return annotated(schema, create(type), writer);
    }

    private Compiled text(Schema schema, boolean keepNamed) {
        Map<String, String> parameters = AnnotationKeys.parameters(schema);
        String mark = parameters.containsKey(AnnotationKeys.GENERALIZED_ENUM) ? AnnotationKeys.GENERALIZED_ENUM : AnnotationKeys.ENUM;
        if (!parameters.containsKey(mark) || !(keepNamed || mapping.enhanced() || mapping.generalized())) {
            return leaf(schema, Type.STRING);
        }
        List<String> symbols = parameters.keySet().stream()
                .filter(key -> key.startsWith(mark + "."))
                .map(key -> key.substring(mark.length() + 1))
                .toList();
        if (lossless && !symbols.stream().allMatch(AvroNames::isLegal)) {
            return leaf(schema, Type.STRING);
        }
        Kind kind = new Kind(Type.ENUM, parameters.get(mark), List.of());
        Compiled earlier = earlier(kind, schema);
        if (earlier != null) {
            return earlier;
        }
        String simpleName = AvroNames.simple(Objects.requireNonNullElse(schema.name(), ""));
        org.apache.avro.Schema avro = org.apache.avro.Schema.createEnum(
                names.newType(kind.name()),
                parameters.get(AnnotationKeys.ENUM_DOC + simpleName),
                null,
                symbols,
                lossless ? null : parameters.get(AnnotationKeys.ENUM_DEFAULT + simpleName));
        return define(kind, schema, annotated(schema, avro, LeafWriters.symbols(symbols)));
    }

    private Compiled bytes(Schema schema, boolean keepNamed) {
        Integer size = AnnotationKeys.number(schema, AnnotationKeys.FIXED_SIZE);
        boolean decimal = ConnectLogicalType.of(schema) == ConnectLogicalType.DECIMAL;
        if (size == null
                || size < 0
                || size > Limits.SCHEMA_CHARS
                || schema.name() == null
                || (lossless && decimal && !keepNamed)) {
            return leaf(schema, Type.BYTES);
        }
        Kind kind = new Kind(Type.FIXED, schema.name(), List.of());
        Compiled earlier = earlier(kind, schema);
        if (earlier != null) {
            return earlier;
        }
        org.apache.avro.Schema avro =
                org.apache.avro.Schema.createFixed(names.newType(schema.name()), null, null, size);
        ValueWriter writer =
                decimal ? LeafWriters.decimal(SchemaAnnotator.scale(schema), size, lossless) : LeafWriters.fixed(size);
        return define(kind, schema, annotated(schema, avro, writer));
    }

    private Compiled map(Schema schema, int depth) {
        if (annotator.hasTextKeys(schema)) {
            Compiled values = compile(schema.valueSchema(), depth);
            return annotated(
                    schema,
                    org.apache.avro.Schema.createMap(values.avro()),
                    CollectionWriters.map(LeafWriters.primitive(Schema.Type.STRING), values.writer()));
        }
        Kind kind = new Kind(Type.MAP, schema.name(), List.of());
        Compiled entry = earlier(kind, schema);
        if (entry == null) {
            String name = names.newType(Objects.requireNonNullElse(schema.name(), AnnotationKeys.UNNAMED_MAP_ENTRY));
            org.apache.avro.Schema avro = org.apache.avro.Schema.createRecord(name, null, null, false);
            if (lossless || !name.equals(AnnotationKeys.UNNAMED_MAP_ENTRY)) {
                avro.addProp(AnnotationKeys.INTERNAL_TYPE, AnnotationKeys.MAP_ENTRY);
            }
            Compiled keys = compile(schema.keySchema(), depth);
            Compiled values = compile(schema.valueSchema(), depth);
            avro.setFields(List.of(
                    field("key", schema.keySchema(), keys, null), field("value", schema.valueSchema(), values, null)));
            entry = define(kind, schema, new Compiled(avro, CollectionWriters.map(keys.writer(), values.writer())));
        }
        return annotated(schema, org.apache.avro.Schema.createArray(entry.avro()), entry.writer());
    }

    private Compiled record(Schema schema, int depth) {
        List<Field> fields = schema.fields();
        Kind kind = new Kind(
                Type.RECORD, schema.name(), fields.stream().map(Field::name).toList());
        Compiled earlier = earlier(kind, schema);
        if (earlier != null) {
            return earlier;
        }
        int inside = Limits.deeperSchema(depth);
        Map<String, String> docs = lossless ? Map.of() : AnnotationKeys.parameters(schema);
        org.apache.avro.Schema avro = org.apache.avro.Schema.createRecord(
                names.newType(schema.name()), docs.get(AnnotationKeys.RECORD_DOC), null, false);
        RecordWriter writer = new RecordWriter(schema, mapping.keepNulls());
        Compiled compiled = define(kind, schema, annotated(schema, avro, writer));
        List<String> avroNames = names.fields(kind.fields());
        List<org.apache.avro.Schema.Field> avroFields = new ArrayList<>();
        for (Field field : fields) {
            Compiled type = compile(field.schema(), inside);
            writer.set(field.index(), type.writer());
            org.apache.avro.Schema.Field avroField =
                    field(avroNames.get(field.index()), field.schema(), type, docs.get(AnnotationKeys.FIELD_DOC + field.name()));
            if (lossless && !avroField.name().equals(field.name())) {
                avroField.addProp(AnnotationKeys.EXACT_NAME, field.name());
            }
            avroFields.add(avroField);
        }
        avro.setFields(avroFields);
        return compiled;
    }

    private org.apache.avro.Schema.Field field(
            String name, @Nullable Schema schema, Compiled type, @Nullable String doc) {
        if (lossless || schema == null || (schema.defaultValue() == null && !schema.isOptional())) {
            return new org.apache.avro.Schema.Field(name, type.avro(), doc);
        }
        Object value = schema.defaultValue() == null
                ? JsonProperties.NULL_VALUE
                : annotator.asDefault(schema, schema.defaultValue());
        try {
            return new org.apache.avro.Schema.Field(name, type.avro(), doc, value);
        } catch (AvroTypeException avroCannotSayThisDefault) {
            return new org.apache.avro.Schema.Field(name, type.avro(), doc);
        }
    }

    private Optional<Compiled> union(Schema schema, int depth) {
        Optional<Compiled> known = unions.putIfAbsent(schema, Optional.empty());
        if (known != null && (lossless || known.isPresent())) {
            return known;
        }
        List<Schema> members = schema.fields().stream().map(Field::schema).toList();
        if (lossless && (members.isEmpty() || !members.stream().allMatch(Schema::isOptional))) {
            return Optional.empty();
        }
        List<org.apache.avro.Schema> types = new ArrayList<>();
        List<ValueWriter> writers = new ArrayList<>();
        if (schema.isOptional()) {
            types.add(create(Type.NULL));
        }
        for (Schema member : members) {
            boolean hasTwin = members.stream()
                            .filter(other -> other.type() == member.type())
                            .count()
                    > 1;
            Compiled branch = required(member, Limits.deeperSchema(depth), lossless && hasTwin);
            if (types.stream()
                    .anyMatch(type -> type.getFullName().equals(branch.avro().getFullName()))) {
                if (lossless) {
                    return Optional.empty();
                }
                throw new BadValueException(
                        "two branches of a union are both " + branch.avro().getFullName()
                                + " in Avro; if one is an enum, set enhanced.avro.schema.support=true");
            }
            types.add(branch.avro());
            writers.add(branch.writer());
        }
        Optional<Compiled> union = Optional.of(new Compiled(createUnion(types), new UnionWriter(schema, writers)));
        unions.put(schema, union);
        return union;
    }

    private @Nullable Compiled earlier(Kind kind, Schema schema) {
        for (Definition definition : definitions.getOrDefault(kind, List.of())) {
            Schema source = definition.source();
            boolean namedByContent = !lossless && kind.type() == Type.RECORD && kind.name() == null;
            if (SchemaEquivalence.same(source, schema, lossless) && (!namedByContent || sameInEveryDetail(source, schema))) {
                return definition.compiled();
            }
        }
        return null;
    }

    private static boolean sameInEveryDetail(Schema a, Schema b) {
        return Objects.equals(a.version(), b.version())
                && Objects.equals(a.doc(), b.doc())
                && Objects.equals(a.parameters(), b.parameters())
                && Objects.equals(a.defaultValue(), b.defaultValue())
                && a.fields().equals(b.fields());
    }

    private Compiled define(Kind kind, Schema source, Compiled compiled) {
        definitions.computeIfAbsent(kind, key -> new ArrayList<>()).add(new Definition(source, compiled));
        return compiled;
    }

    private Compiled annotated(Schema schema, org.apache.avro.Schema avro, ValueWriter writer) {
        annotator.annotate(schema, avro);
        return new Compiled(avro, writer);
    }
}
