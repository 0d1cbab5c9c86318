package dev.landfall.avro.connect.write;

import static org.apache.avro.Schema.create;
import static org.apache.avro.Schema.createUnion;

import dev.landfall.avro.AvroTypes;
import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.avro.connect.AnyValueRecord;
import dev.landfall.avro.connect.ConnectLogicalType;
import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Limits;
import java.util.ArrayList;
import java.util.Collections;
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
    record CompiledWriter(org.apache.avro.Schema avro, ValueWriter writer) {}

    private record NamedDefinition(Schema source, CompiledWriter compiled) {}

    /** What two schemas must share before they are compared in full, to see if they can share a named type. */
    private record DefinitionKey(Type type, @Nullable String name, List<String> fields) {}

    private final ConversionOptions options;
    private final boolean lossless;
    private final AvroNames names;
    private final SchemaAnnotator annotator;
    private final Map<DefinitionKey, List<NamedDefinition>> definitions = new HashMap<>();

    /** Empty while the union is being compiled, and if its branches form no legal union. */
    private final Map<Schema, Optional<CompiledWriter>> unions = new IdentityHashMap<>();

    WriterCompiler(ConversionOptions options, boolean lossless) {
        this.options = options;
        this.lossless = lossless;
        this.names = new AvroNames(options.scrubNames(), lossless);
        this.annotator = new SchemaAnnotator(options, lossless, names);
    }

    CompiledWriter compile(@Nullable Schema schema, int depth) {
        if (schema == null) {
            return new CompiledWriter(AnyValueRecord.SCHEMA, AnyValueWriter::write);
        }
        if (AnnotationKeys.isUnion(schema)) {
            Optional<CompiledWriter> union = union(schema, depth);
            if (union.isPresent()) {
                return union.get();
            }
        }
        CompiledWriter present = required(schema, depth, false);
        if (!schema.isOptional()) {
            return present;
        }
        boolean nullLast = !lossless && schema.defaultValue() != null && schema.type() != Schema.Type.STRUCT;
        return new CompiledWriter(
                nullLast
                        ? createUnion(present.avro(), create(Type.NULL))
                        : createUnion(create(Type.NULL), present.avro()),
                ValueWriter.nullable(present.writer(), nullLast ? 1 : 0));
    }

    /** @param keepNamed whether an enum or a fixed must stay one, to differ from another branch of its union */
    private CompiledWriter required(Schema schema, int depth, boolean keepNamed) {
        return switch (schema.type()) {
            case STRUCT -> record(schema, depth);
            case MAP -> map(schema, Limits.deeperSchema(depth));
            case ARRAY -> {
                CompiledWriter items = compile(schema.valueSchema(), Limits.deeperSchema(depth));
                yield annotated(
                        schema, org.apache.avro.Schema.createArray(items.avro()), ValueWriters.array(items.writer()));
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

    private CompiledWriter leaf(Schema schema, Type type) {
        ConnectLogicalType logical = ConnectLogicalType.of(schema);
        ValueWriter writer = logical == null
                ? ValueWriters.primitive(schema.type())
                : switch (logical) {
                    case DECIMAL -> ValueWriters.decimal(AnnotationKeys.scale(schema), -1, lossless);
                    case DATE -> ValueWriters::writeDate;
                    case TIME -> ValueWriters.time(lossless);
                    case TIMESTAMP -> ValueWriters::writeTimestamp;
                };
        return annotated(schema, create(type), writer);
    }

    private CompiledWriter text(Schema schema, boolean keepNamed) {
        Map<String, String> parameters = AnnotationKeys.parameters(schema);
        String mark = parameters.containsKey(AnnotationKeys.GENERALIZED_ENUM)
                ? AnnotationKeys.GENERALIZED_ENUM
                : AnnotationKeys.ENUM;
        if (!parameters.containsKey(mark) || !(keepNamed || options.enhanced() || options.generalized())) {
            return leaf(schema, Type.STRING);
        }
        List<String> symbols = parameters.keySet().stream()
                .filter(name -> name.startsWith(mark + "."))
                .map(name -> name.substring(mark.length() + 1))
                .toList();
        if (lossless && !symbols.stream().allMatch(AvroNames::isLegal)) {
            return leaf(schema, Type.STRING);
        }
        DefinitionKey key = new DefinitionKey(Type.ENUM, parameters.get(mark), List.of());
        CompiledWriter earlier = earlier(key, schema);
        if (earlier != null) {
            return earlier;
        }
        String simpleName = AvroTypes.simpleName(Objects.requireNonNullElse(schema.name(), ""));
        org.apache.avro.Schema avro = org.apache.avro.Schema.createEnum(
                names.newType(key.name()),
                parameters.get(AnnotationKeys.ENUM_DOC + simpleName),
                null,
                symbols,
                lossless ? null : parameters.get(AnnotationKeys.ENUM_DEFAULT + simpleName));
        return define(key, schema, annotated(schema, avro, ValueWriters.symbols(symbols)));
    }

    private CompiledWriter bytes(Schema schema, boolean keepNamed) {
        Integer size = AnnotationKeys.number(schema, AnnotationKeys.FIXED_SIZE);
        boolean decimal = ConnectLogicalType.of(schema) == ConnectLogicalType.DECIMAL;
        if (size == null
                || size < 0
                || size > Limits.SCHEMA_CHARS
                || schema.name() == null
                || (lossless && decimal && !keepNamed)) {
            return leaf(schema, Type.BYTES);
        }
        DefinitionKey key = new DefinitionKey(Type.FIXED, schema.name(), List.of());
        CompiledWriter earlier = earlier(key, schema);
        if (earlier != null) {
            return earlier;
        }
        org.apache.avro.Schema avro =
                org.apache.avro.Schema.createFixed(names.newType(schema.name()), null, null, size);
        ValueWriter writer =
                decimal ? ValueWriters.decimal(AnnotationKeys.scale(schema), size, lossless) : ValueWriters.fixed(size);
        return define(key, schema, annotated(schema, avro, writer));
    }

    private CompiledWriter map(Schema schema, int depth) {
        if (annotator.hasTextKeys(schema)) {
            CompiledWriter values = compile(schema.valueSchema(), depth);
            return annotated(
                    schema,
                    org.apache.avro.Schema.createMap(values.avro()),
                    ValueWriters.map(ValueWriters.primitive(Schema.Type.STRING), values.writer()));
        }
        DefinitionKey key = new DefinitionKey(Type.MAP, schema.name(), List.of());
        CompiledWriter entry = earlier(key, schema);
        if (entry == null) {
            String name = names.newType(Objects.requireNonNullElse(schema.name(), AnnotationKeys.UNNAMED_MAP_ENTRY));
            org.apache.avro.Schema avro = org.apache.avro.Schema.createRecord(name, null, null, false);
            if (lossless || !name.equals(AnnotationKeys.UNNAMED_MAP_ENTRY)) {
                avro.addProp(AnnotationKeys.INTERNAL_TYPE, AnnotationKeys.MAP_ENTRY);
            }
            CompiledWriter keys = compile(schema.keySchema(), depth);
            CompiledWriter values = compile(schema.valueSchema(), depth);
            avro.setFields(List.of(
                    field("key", schema.keySchema(), keys, null), field("value", schema.valueSchema(), values, null)));
            entry = define(key, schema, new CompiledWriter(avro, ValueWriters.map(keys.writer(), values.writer())));
        }
        return annotated(schema, org.apache.avro.Schema.createArray(entry.avro()), entry.writer());
    }

    private CompiledWriter record(Schema schema, int depth) {
        List<Field> fields = schema.fields();
        DefinitionKey key = new DefinitionKey(
                Type.RECORD, schema.name(), fields.stream().map(Field::name).toList());
        CompiledWriter earlier = earlier(key, schema);
        if (earlier != null) {
            return earlier;
        }
        int inside = Limits.deeperSchema(depth);
        Map<String, String> docs = lossless ? Map.of() : AnnotationKeys.parameters(schema);
        org.apache.avro.Schema avro = org.apache.avro.Schema.createRecord(
                names.newType(schema.name()), docs.get(AnnotationKeys.RECORD_DOC), null, false);
        RecordWriter writer = new RecordWriter(schema, options.keepNulls());
        CompiledWriter compiled = define(key, schema, annotated(schema, avro, writer));
        List<String> avroNames = names.fields(key.fields());
        List<org.apache.avro.Schema.Field> avroFields = new ArrayList<>();
        for (Field field : fields) {
            CompiledWriter type = compile(field.schema(), inside);
            writer.set(field.index(), type.writer());
            org.apache.avro.Schema.Field avroField = field(
                    avroNames.get(field.index()),
                    field.schema(),
                    type,
                    docs.get(AnnotationKeys.FIELD_DOC + field.name()));
            if (lossless && !avroField.name().equals(field.name())) {
                avroField.addProp(AnnotationKeys.EXACT_NAME, field.name());
            }
            avroFields.add(avroField);
        }
        avro.setFields(avroFields);
        return compiled;
    }

    private org.apache.avro.Schema.Field field(
            String name, @Nullable Schema schema, CompiledWriter type, @Nullable String doc) {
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

    private Optional<CompiledWriter> union(Schema schema, int depth) {
        Optional<CompiledWriter> known = unions.putIfAbsent(schema, Optional.empty());
        if (known != null && (lossless || known.isPresent())) {
            return known;
        }
        List<Schema> members = schema.fields().stream().map(Field::schema).toList();
        if (lossless && (members.isEmpty() || !members.stream().allMatch(Schema::isOptional))) {
            return Optional.empty();
        }
        List<org.apache.avro.Schema> types = new ArrayList<>();
        List<ValueWriter> writers = new ArrayList<>();
        List<Schema.Type> memberTypes = members.stream().map(Schema::type).toList();
        if (schema.isOptional()) {
            types.add(create(Type.NULL));
        }
        for (Schema member : members) {
            boolean hasTwin = Collections.frequency(memberTypes, member.type()) > 1;
            CompiledWriter branch = required(member, Limits.deeperSchema(depth), lossless && hasTwin);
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
        Optional<CompiledWriter> union =
                Optional.of(new CompiledWriter(createUnion(types), new UnionWriter(schema, writers)));
        unions.put(schema, union);
        return union;
    }

    private @Nullable CompiledWriter earlier(DefinitionKey key, Schema schema) {
        for (NamedDefinition definition : definitions.getOrDefault(key, List.of())) {
            Schema source = definition.source();
            boolean namedByContent = !lossless && key.type() == Type.RECORD && key.name() == null;
            if (SchemaEquivalence.same(source, schema, lossless)
                    && (!namedByContent || sameInEveryDetail(source, schema))) {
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

    private CompiledWriter define(DefinitionKey key, Schema source, CompiledWriter compiled) {
        definitions.computeIfAbsent(key, unused -> new ArrayList<>()).add(new NamedDefinition(source, compiled));
        return compiled;
    }

    private CompiledWriter annotated(Schema schema, org.apache.avro.Schema avro, ValueWriter writer) {
        annotator.annotate(schema, avro);
        return new CompiledWriter(avro, writer);
    }
}
