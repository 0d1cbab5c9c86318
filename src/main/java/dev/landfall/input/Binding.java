package dev.landfall.input;

import dev.landfall.avro.BadValueException;
import dev.landfall.table.Batch;
import dev.landfall.table.Field;
import dev.landfall.table.Origin;
import dev.landfall.table.Shape;
import dev.landfall.table.Structure;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is the same for records of one source table with one schema and one kind of key, worked out once. */
final class Binding {

    /** The column for a key that is no record, unless {@code table.primary.key} names one. */
    private static final String BARE_KEY = "key";

    /** The fields of a flat change that become its header columns and its table. */
    static final Set<String> FLAT_FIELDS = Set.of("__op", "__deleted", "__table", "__source_ts_ms");

    enum Style {
        PLAIN,
        ENVELOPE,
        FLAT,
        /** A delete that has a key and no row. */
        KEY_ONLY
    }

    /**
     * What tells bindings apart.
     *
     * @param rowType null for rows with no schema
     * @param keyType null for a key with no schema
     * @param keyNames null if the record has no key and that leaves the table's key open
     * @param bareKey whether the key is no record
     */
    record Key(
            Style style,
            SourceTable source,
            @Nullable RecordType rowType,
            @Nullable RecordType keyType,
            @Nullable List<String> keyNames,
            boolean bareKey) {}

    final TableName target;
    final List<String> primaryKey;
    final boolean keyConfigured;

    private final Key key;
    private final InputOptions options;
    private final Warnings warnings;
    private final Origin origin;

    private final Set<String> reservedNames;
    private final Map<RecordType, Columns> rowColumns = new IdentityHashMap<>(2);
    private final Map<RecordType, Columns> keyColumns = new IdentityHashMap<>(2);
    private final Map<Shape.Role, Batch.Slot> slots = new EnumMap<>(Shape.Role.class);

    /** The usual answers of those maps. With many tables, each step through a map misses the processor's cache. */
    private @Nullable Columns ownColumns;

    private Batch.@Nullable Slot lastSlot;
    private Shape.Role lastRole = Shape.Role.PLAIN;

    Binding(Key key, InputOptions options, Warnings warnings) {
        this.warnings = warnings;
        this.key = key;
        this.options = options;
        target = options.tables().target(key.source());
        origin = options.tables().origin(key.source(), target);
        List<String> configured = options.tables().primaryKey(key.source(), target);
        keyConfigured = configured != null;
        if (configured != null) {
            primaryKey = configured;
        } else if (key.bareKey()) {
            primaryKey = key.style() == Style.PLAIN || key.style() == Style.ENVELOPE ? List.of() : List.of(BARE_KEY);
        } else {
            primaryKey = key.keyNames() == null
                    ? List.of()
                    : key.keyNames().stream().filter(Binding::isKeyField).toList();
        }
        if (key.style() == Style.ENVELOPE && key.bareKey() && !keyConfigured) {
            warnings.once(
                    "Table " + target.folder() + " lands with no primary key, since its records' keys arrive as plain"
                            + " text or bytes. Set key.converter to the one that Debezium writes with, or set table.primary.key.");
        }
        if (key.rowType() != null
                && key.rowType().hasLookalike
                && !options.tables().isNamedByRecord()) {
            warnings.once("Topic " + key.source().topic() + " has several kinds of record with the same fields, which a"
                    + " reader of table " + target + " cannot tell apart. Set table.name=${record}.");
        }

        reservedNames = Stream.concat(
                        options.kafkaColumns().stream()
                                .map(column -> column.field().name()),
                        options.headerColumns().stream()
                                .filter(column -> key.style() != Style.PLAIN)
                                .map(column -> column.field().name()))
                .collect(Collectors.toSet());
    }

    private static boolean isKeyField(String name) {
        return !name.startsWith("__dbz__");
    }

    TableName sourceName() {
        return origin.table();
    }

    void readRow(Document row, RowImage into) {
        if (ownColumns != null && row instanceof AvroDocument avro && avro.type() == key.rowType()) {
            into.read(avro, ownColumns);
            return;
        }
        Predicate<String> keep = key.style() == Style.FLAT ? name -> !FLAT_FIELDS.contains(name) : name -> true;
        read(row, rowColumns, keep, UnaryOperator.identity(), into);
        ownColumns = rowColumns.get(key.rowType());
    }

    void readKey(Document recordKey, RowImage into) {
        String bareName = primaryKey.size() == 1 ? primaryKey.get(0) : BARE_KEY;
        read(recordKey, keyColumns, Binding::isKeyField, name -> recordKey.isRecord() ? name : bareName, into);
    }

    /** A row of the table's columns with no values. */
    void readNothing(RowImage into) {
        RecordType type = key.rowType();
        into.clear(
                type == null,
                type == null
                        ? List.of()
                        : columns(type, rowColumns, name -> true, name -> name).fields());
    }

    private void read(
            Document document,
            Map<RecordType, Columns> cache,
            Predicate<String> keep,
            UnaryOperator<String> rename,
            RowImage into) {
        if (document instanceof AvroDocument avro) {
            into.read(avro, columns(avro.type(), cache, keep, rename));
            return;
        }
        into.clear(true, List.of());
        ((LooseDocument) document).fields().forEach((field, value) -> {
            String name = rename.apply(String.valueOf(field));
            if (keep.test(name)) {
                into.addLoose(requireFree(name), value);
            }
        });
    }

    private Columns columns(
            RecordType type, Map<RecordType, Columns> cache, Predicate<String> keep, UnaryOperator<String> rename) {
        Columns columns = cache.get(type);
        if (columns == null) {
            // SQL Server's datetimeoffset has seven digits unless declared otherwise.
            TypeMapper mapper =
                    new TypeMapper(options.types(), key.source().connector().equals("sqlserver"));
            columns = Columns.of(
                    type, mapper, keep, rename, name -> options.tables().isText(key.source(), target, name));
            columns.forEach(type, new TypeWarnings(options.types(), target, warnings)::check);
            cache.put(type, columns);
        }
        return columns;
    }

    /** Every row of a binding has the fields of the first, or else is loose. */
    Batch.Slot slot(Shape.Role role, RowImage row, String partition) {
        Batch.Slot slot = lastSlot;
        if (slot == null || role != lastRole) {
            slot = slots.computeIfAbsent(role, unused -> new Batch.Slot(shape(role, row), ""));
            lastSlot = slot;
            lastRole = role;
        }
        return partition.isEmpty() ? slot : new Batch.Slot(slot.shape(), partition);
    }

    private Shape shape(Shape.Role role, RowImage row) {
        boolean keyUnknown = key.keyNames() == null && !keyConfigured;
        if (row.isLoose()) {
            return new Shape(origin, role, Shape.Form.LOOSE, new Structure(List.of(), primaryKey), keyUnknown);
        }
        List<Field> fields = row.fields();
        fields.forEach(field -> requireFree(field.name()));
        if (fields.isEmpty()) {
            throw new BadValueException("the record has no field that could be a column");
        }
        Structure structure = new Structure(fields, List.of()).withKey(primaryKey);
        if (keyConfigured && structure.key().isEmpty() && key.style() != Style.KEY_ONLY) {
            List<String> missing = new ArrayList<>(primaryKey);
            missing.removeIf(name -> structure.indexOf(name) >= 0);
            throw new BadValueException("table.primary.key names " + missing + ", which table " + target
                    + " lacks; give this table its own key, as in " + target + "=<column>");
        }
        Shape.Form form = key.style() == Style.KEY_ONLY ? Shape.Form.KEY_ONLY : Shape.Form.TYPED;
        return new Shape(origin, role, form, structure, keyUnknown);
    }

    private String requireFree(String name) {
        if (reservedNames.contains(name)) {
            throw new BadValueException("the column " + name + " has the name of one that Landfall adds; rename it, or"
                    + " leave ours out of changes.header.columns or kafka.columns");
        }
        return name;
    }
}
