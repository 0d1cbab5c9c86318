package dev.landfall.avro.connect.read;

import dev.landfall.avro.DefaultEncoder;
import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.base.BadValueException;
import dev.landfall.base.Budget;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.avro.Schema.Type;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Turns one Avro schema into the Connect schema that Confluent's converter gives for it, and the tree of readers. */
final class ReaderCompiler {
    record CompiledReader(Schema schema, ValueReader reader) {}

    /**
     * What a type gets from the place where it is used: a nullable union's optionality, a field's default, or the
     * subject's version at the top.
     */
    private record TypeUse(
            boolean optional,
            org.apache.avro.Schema.@Nullable Field field,
            @Nullable Integer version) {
        static final TypeUse REQUIRED = new TypeUse(false, null, null);
        static final TypeUse OPTIONAL = new TypeUse(true, null, null);
    }

    /** A record that its own fields may refer to. */
    private static final class OpenRecord {
        final List<String> names;
        final ValueReader[] readers;
        final Field[] slots;
        boolean referredTo;

        @Nullable
        Schema built;

        OpenRecord(org.apache.avro.Schema avro) {
            names = avro.getFields().stream()
                    .map(org.apache.avro.Schema.Field::name)
                    .toList();
            readers = new ValueReader[names.size()];
            slots = new Field[names.size()];
        }

        ValueReader reader(Schema schema) {
            return ValueReaders.record(schema, names, readers, slots);
        }

        Schema schema() {
            if (built == null) {
                throw new BadValueException("a default holds the record that is being defined");
            }
            return built;
        }
    }

    private final ConversionOptions options;
    private final Map<org.apache.avro.Schema, OpenRecord> open = new IdentityHashMap<>();
    private int unions;
    private long size;

    private ReaderCompiler(ConversionOptions options) {
        this.options = options;
    }

    static CompiledReader compile(org.apache.avro.Schema avro, @Nullable Integer version, ConversionOptions options) {
        return new ReaderCompiler(options).compile(avro, new TypeUse(false, null, version), 0);
    }

    private CompiledReader compile(org.apache.avro.Schema avro, TypeUse use, int depth) {
        return switch (avro.getType()) {
            case RECORD -> record(avro, use, depth);
            case UNION -> union(avro, use, depth);
            case ARRAY -> array(avro, use, Limits.deeperSchema(depth));
            case MAP -> {
                CompiledReader values = compile(avro.getValueType(), TypeUse.REQUIRED, Limits.deeperSchema(depth));
                yield map(avro, use, new CompiledReader(Schema.STRING_SCHEMA, ValueReaders::readString), values, true);
            }
            default -> finish(SchemaDraft.ofLeaf(avro, options), avro, use, schema -> ValueReaders.leaf(avro, schema));
        };
    }

    private CompiledReader array(org.apache.avro.Schema avro, TypeUse use, int depth) {
        org.apache.avro.Schema item = avro.getElementType();
        if (isMapEntry(item)) {
            CompiledReader keys = compile(item.getField("key").schema(), TypeUse.REQUIRED, depth);
            CompiledReader values = compile(item.getField("value").schema(), TypeUse.REQUIRED, depth);
            return map(avro, use, keys, values, item.getField("key").pos() == 0);
        }
        CompiledReader items = compile(item, TypeUse.REQUIRED, depth);
        SchemaDraft draft = new SchemaDraft(Schema.Type.ARRAY);
        draft.values = items.schema();
        return finish(draft, avro, use, schema -> ValueReaders.array(items.reader()));
    }

    private static boolean isMapEntry(org.apache.avro.Schema item) {
        return item.getType() == Type.RECORD
                && (item.getFullName().equals(AnnotationKeys.UNNAMED_MAP_ENTRY)
                        || AnnotationKeys.MAP_ENTRY.equals(item.getProp(AnnotationKeys.INTERNAL_TYPE)))
                && item.getFields().size() == 2
                && item.getField("key") != null
                && item.getField("value") != null;
    }

    private CompiledReader map(
            org.apache.avro.Schema avro, TypeUse use, CompiledReader keys, CompiledReader values, boolean keyFirst) {
        SchemaDraft draft = new SchemaDraft(Schema.Type.MAP);
        draft.keys = keys.schema();
        draft.values = values.schema();
        ValueReader reader = keyFirst
                ? ValueReaders.map(keys.reader(), values.reader(), true)
                : ValueReaders.map(values.reader(), keys.reader(), false);
        return finish(draft, avro, use, schema -> reader);
    }

    private CompiledReader record(org.apache.avro.Schema avro, TypeUse use, int depth) {
        OpenRecord known = open.get(avro);
        if (known != null && (known.built == null || use.field() == null)) {
            known.referredTo = true;
            Schema reference = new StructReference(known::schema, use.optional());
            return new CompiledReader(reference, known.reader(reference));
        }
        OpenRecord record = new OpenRecord(avro);
        open.put(avro, record);
        SchemaDraft draft = new SchemaDraft(Schema.Type.STRUCT);
        draft.putIfGiven(AnnotationKeys.RECORD_DOC, options.metaData() ? avro.getDoc() : null);
        for (org.apache.avro.Schema.Field avroField : avro.getFields()) {
            draft.putIfGiven(AnnotationKeys.FIELD_DOC + avroField.name(), options.metaData() ? avroField.doc() : null);
            CompiledReader type =
                    compile(avroField.schema(), new TypeUse(false, avroField, null), Limits.deeperSchema(depth));
            Field field = new Field(avroField.name(), avroField.pos(), type.schema());
            draft.fields.add(field);
            record.readers[field.index()] = type.reader();
            record.slots[field.index()] = ValueReaders.slot(field);
        }
        CompiledReader compiled = finish(draft, avro, use, schema -> {
            record.built = schema;
            return record.reader(schema);
        });
        if (!record.referredTo) {
            open.remove(avro);
        }
        return compiled;
    }

    private CompiledReader union(org.apache.avro.Schema avro, TypeUse use, int depth) {
        List<org.apache.avro.Schema> types = avro.getTypes();
        if (types.size() == 2 && avro.isNullable()) {
            int present = types.get(0).getType() == Type.NULL ? 1 : 0;
            CompiledReader type = compile(types.get(present), TypeUse.OPTIONAL, depth);
            ValueReader reader = type.reader();
            return new CompiledReader(
                    type.schema(),
                    (in, budget, level) -> in.readIndex(2) == present ? reader.read(in, budget, level) : null);
        }
        if (types.size() == 1 && options.flattenSingletonUnions()) {
            CompiledReader type = compile(types.get(0), TypeUse.REQUIRED, depth);
            return new CompiledReader(type.schema(), ValueReaders.choice(List.of(type.reader())));
        }
        SchemaDraft draft = new SchemaDraft(Schema.Type.STRUCT);
        draft.optional = avro.isNullable();
        draft.name = options.generalized() ? "connect_union_" + unions++ : AnnotationKeys.UNION;
        draft.putIfGiven(AnnotationKeys.GENERALIZED_UNION, options.generalized() ? draft.name : null);
        List<ValueReader> members = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i).getType() != Type.NULL) {
                CompiledReader member = compile(types.get(i), TypeUse.OPTIONAL, depth);
                draft.fields.add(new Field(branchName(types, i), members.size(), member.schema()));
                members.add(member.reader());
            }
        }
        return finish(draft, avro, use, schema -> {
            List<ValueReader> branches = new ArrayList<>();
            schema.fields()
                    .forEach(field -> branches.add(ValueReaders.branch(schema, field, members.get(field.index()))));
            if (avro.isNullable()) {
                branches.add(avro.getIndexNamed("null"), (in, budget, level) -> null);
            }
            return ValueReaders.choice(branches);
        });
    }

    private String branchName(List<org.apache.avro.Schema> types, int index) {
        if (options.generalized()) {
            return "connect_union_field_" + index;
        }
        String name = types.get(index).getName();
        boolean shared =
                types.stream().filter(type -> type.getName().equals(name)).count() > 1;
        return options.enhanced() || shared ? types.get(index).getFullName() : name;
    }

    private CompiledReader finish(
            SchemaDraft draft, org.apache.avro.Schema avro, TypeUse use, Function<Schema, ValueReader> readerFor) {
        draft.optional |= use.optional();
        draft.takeProperties(avro, use.version(), options);
        size += 1 + draft.parameters.size();
        if (size > Limits.SCHEMA_TYPES) {
            throw new BadValueException("the schema has more than " + Limits.SCHEMA_TYPES
                    + " types and symbols, counting a named type each time it is used");
        }
        org.apache.avro.Schema.Field field = use.field();
        boolean fieldHasDefault = field != null && hasDefaultOfItsKind(field);
        if (fieldHasDefault && options.metaData() && avro.getObjectProp(AnnotationKeys.DEFAULT) == null) {
            draft.parameters.put(AnnotationKeys.FIELD_DEFAULT, "true");
        }
        Schema schema = draft.build(null);
        ValueReader reader = readerFor.apply(schema);
        byte[] encoded = fieldHasDefault
                ? DefaultEncoder.of(Objects.requireNonNull(field))
                : DefaultEncoder.ofProperty(avro, AnnotationKeys.DEFAULT);
        Object defaultValue = encoded == null ? null : decodeDefault(reader, encoded);
        if (defaultValue == null) {
            return new CompiledReader(schema, reader);
        }
        Schema withDefault = draft.build(defaultValue);
        return new CompiledReader(withDefault, readerFor.apply(withDefault));
    }

    private static boolean hasDefaultOfItsKind(org.apache.avro.Schema.Field field) {
        try {
            return field.defaultVal() != null;
        } catch (RuntimeException defaultOfAnotherKind) {
            return false;
        }
    }

    private static @Nullable Object decodeDefault(ValueReader reader, byte[] encoded) {
        try {
            return reader.read(new BinaryReader().reset(encoded, 0, encoded.length), Budget.ofHeap(0), 0);
        } catch (BadValueException connectCannotHoldIt) {
            return null;
        }
    }
}
