package dev.landfall.avro.connect.read;

import dev.landfall.avro.DefaultEncoder;
import dev.landfall.avro.connect.ConversionOptions;
import dev.landfall.avro.connect.AnnotationKeys;
import dev.landfall.base.BadValueException;
import dev.landfall.base.BinaryReader;
import dev.landfall.base.Budget;
import dev.landfall.base.Limits;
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
    record Compiled(Schema schema, ValueReader reader) {}

    /** What a type's position adds to it. */
    private record Use(
            boolean optional,
            org.apache.avro.Schema.@Nullable Field field,
            @Nullable Integer version) {
        static final Use REQUIRED = new Use(false, null, null);
        static final Use OPTIONAL = new Use(true, null, null);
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

    private final ConversionOptions mapping;
    private final Map<org.apache.avro.Schema, OpenRecord> open = new IdentityHashMap<>();
    private int unions;
    private long size;

    private ReaderCompiler(ConversionOptions mapping) {
        this.mapping = mapping;
    }

    static Compiled compile(org.apache.avro.Schema avro, @Nullable Integer version, ConversionOptions mapping) {
        return new ReaderCompiler(mapping).compile(avro, new Use(false, null, version), 0);
    }

    private Compiled compile(org.apache.avro.Schema avro, Use use, int depth) {
        return switch (avro.getType()) {
            case RECORD -> record(avro, use, depth);
            case UNION -> union(avro, use, depth);
            case ARRAY -> array(avro, use, Limits.deeperSchema(depth));
            case MAP -> {
                Compiled values = compile(avro.getValueType(), Use.REQUIRED, Limits.deeperSchema(depth));
                yield map(avro, use, new Compiled(Schema.STRING_SCHEMA, ValueReaders::readString), values, true);
            }
            default -> finish(SchemaDraft.ofLeaf(avro, mapping), avro, use, schema -> ValueReaders.leaf(avro, schema));
        };
    }

    private Compiled array(org.apache.avro.Schema avro, Use use, int depth) {
        org.apache.avro.Schema item = avro.getElementType();
        if (isMapEntry(item)) {
            Compiled keys = compile(item.getField("key").schema(), Use.REQUIRED, depth);
            Compiled values = compile(item.getField("value").schema(), Use.REQUIRED, depth);
            return map(avro, use, keys, values, item.getField("key").pos() == 0);
        }
        Compiled items = compile(item, Use.REQUIRED, depth);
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

    private Compiled map(org.apache.avro.Schema avro, Use use, Compiled keys, Compiled values, boolean keyFirst) {
        SchemaDraft draft = new SchemaDraft(Schema.Type.MAP);
        draft.keys = keys.schema();
        draft.values = values.schema();
        ValueReader reader = keyFirst
                ? ValueReaders.map(keys.reader(), values.reader(), true)
                : ValueReaders.map(values.reader(), keys.reader(), false);
        return finish(draft, avro, use, schema -> reader);
    }

    private Compiled record(org.apache.avro.Schema avro, Use use, int depth) {
        OpenRecord known = open.get(avro);
        if (known != null && (known.built == null || use.field() == null)) {
            known.referredTo = true;
            Schema reference = new StructReference(known::schema, use.optional());
            return new Compiled(reference, known.reader(reference));
        }
        OpenRecord record = new OpenRecord(avro);
        open.put(avro, record);
        SchemaDraft draft = new SchemaDraft(Schema.Type.STRUCT);
        draft.putIfGiven(AnnotationKeys.RECORD_DOC, mapping.metaData() ? avro.getDoc() : null);
        for (org.apache.avro.Schema.Field avroField : avro.getFields()) {
            draft.putIfGiven(AnnotationKeys.FIELD_DOC + avroField.name(), mapping.metaData() ? avroField.doc() : null);
            Compiled type = compile(avroField.schema(), new Use(false, avroField, null), Limits.deeperSchema(depth));
            Field field = new Field(avroField.name(), avroField.pos(), type.schema());
            draft.fields.add(field);
            record.readers[field.index()] = type.reader();
            record.slots[field.index()] = ValueReaders.slot(field);
        }
        Compiled compiled = finish(draft, avro, use, schema -> {
            record.built = schema;
            return record.reader(schema);
        });
        if (!record.referredTo) {
            open.remove(avro);
        }
        return compiled;
    }

    private Compiled union(org.apache.avro.Schema avro, Use use, int depth) {
        List<org.apache.avro.Schema> types = avro.getTypes();
        if (types.size() == 2 && avro.isNullable()) {
            int present = types.get(0).getType() == Type.NULL ? 1 : 0;
            Compiled type = compile(types.get(present), Use.OPTIONAL, depth);
            ValueReader reader = type.reader();
            return new Compiled(
                    type.schema(),
                    (in, budget, level) -> in.readIndex(2) == present ? reader.read(in, budget, level) : null);
        }
        if (types.size() == 1 && mapping.flattenSingletonUnions()) {
            Compiled type = compile(types.get(0), Use.REQUIRED, depth);
            return new Compiled(type.schema(), ValueReaders.choice(List.of(type.reader())));
        }
        SchemaDraft draft = new SchemaDraft(Schema.Type.STRUCT);
        draft.optional = avro.isNullable();
        draft.name = mapping.generalized() ? "connect_union_" + unions++ : AnnotationKeys.UNION;
        draft.putIfGiven(AnnotationKeys.GENERALIZED_UNION, mapping.generalized() ? draft.name : null);
        List<ValueReader> members = new ArrayList<>();
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i).getType() != Type.NULL) {
                Compiled member = compile(types.get(i), Use.OPTIONAL, depth);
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
        if (mapping.generalized()) {
            return "connect_union_field_" + index;
        }
        String name = types.get(index).getName();
        boolean shared =
                types.stream().filter(type -> type.getName().equals(name)).count() > 1;
        return mapping.enhanced() || shared ? types.get(index).getFullName() : name;
    }

    private Compiled finish(
            SchemaDraft draft, org.apache.avro.Schema avro, Use use, Function<Schema, ValueReader> readerFor) {
        draft.optional |= use.optional();
        draft.takeProperties(avro, use.version(), mapping);
        size += 1 + draft.parameters.size();
        if (size > Limits.SCHEMA_TYPES) {
            throw new BadValueException("the schema has more than " + Limits.SCHEMA_TYPES
                    + " types and symbols, counting a named type each time it is used");
        }
        org.apache.avro.Schema.Field field = use.field();
        boolean fieldHasDefault = field != null && hasDefaultOfItsKind(field);
        if (fieldHasDefault && mapping.metaData() && avro.getObjectProp(AnnotationKeys.DEFAULT) == null) {
            draft.parameters.put(AnnotationKeys.FIELD_DEFAULT, "true");
        }
        Schema schema = draft.build(null);
        ValueReader reader = readerFor.apply(schema);
        byte[] encoded =
                fieldHasDefault ? DefaultEncoder.of(Objects.requireNonNull(field)) : DefaultEncoder.ofProperty(avro, AnnotationKeys.DEFAULT);
        Object defaultValue = encoded == null ? null : decodeDefault(reader, encoded);
        if (defaultValue == null) {
            return new Compiled(schema, reader);
        }
        Schema withDefault = draft.build(defaultValue);
        return new Compiled(withDefault, readerFor.apply(withDefault));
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
