package dev.landfall.input.routing;

import dev.landfall.base.BadValueException;
import dev.landfall.base.Warnings;
import dev.landfall.input.InputOptions;
import dev.landfall.input.debezium.MongoIds;
import dev.landfall.input.document.AvroDocument;
import dev.landfall.input.document.Document;
import dev.landfall.input.document.RecordType;
import dev.landfall.input.document.SchemalessDocument;
import dev.landfall.input.mapping.RecordMapping;
import dev.landfall.input.mapping.TypeMapper;
import dev.landfall.input.mapping.TypeWarnings;
import dev.landfall.input.state.StateCache;
import dev.landfall.row.Row;
import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.Field;
import dev.landfall.table.KafkaColumn;
import dev.landfall.table.Origin;
import dev.landfall.table.TableName;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is the same for records of one source table with one schema and one kind of key, worked out once. */
public final class TableRoute {
    /** The column for a key that is no record, unless {@code table.primary.key} names one. */
    private static final String BARE_KEY = "key";

    /** The fields of a flat change that become its header columns and its table. */
    private static final Set<String> FLAT_FIELDS = Set.of("__op", "__deleted", "__table", "__source_ts_ms");

    public enum Style {
        PLAIN,
        ENVELOPE,
        /** An envelope that holds a MongoDB document as text. */
        DOCUMENT_ENVELOPE,
        FLAT,
        /** A delete that has a key and no row. */
        KEY_ONLY
    }

    /**
     * What tells bindings apart.
     *
     * @param rowType null for rows with no schema
     */
    record Key(Style style, SourceTable source, @Nullable RecordType rowType, RecordKeys.Layout recordKey) {}

    public final TableName target;

    /** The columns of the table's key that its rows hold. The topic, which may be part of it too, is added later. */
    public final List<String> rowKey;

    public final boolean keyConfigured;
    public final KnownColumns known;

    private final Key key;
    private final InputOptions options;
    private final Warnings warnings;
    private final Origin origin;
    private final List<String> primaryKey;
    /** The column for the router's identifier, or null if that does not land. */
    private final @Nullable String routeColumn;

    private final boolean landsKeyFields;
    private final Set<String> reservedNames;
    private final Map<RecordType, RecordMapping> rowColumns = new IdentityHashMap<>(2);
    private final Map<RecordType, RecordMapping> keyColumns = new IdentityHashMap<>(2);
    private final Map<RowShape.Role, Batch.Slot> slots = new EnumMap<>(RowShape.Role.class);

    /** The usual answers of those maps. With many tables, each step through a map misses the processor's cache. */
    private @Nullable RecordMapping ownColumns;

    private Batch.@Nullable Slot lastSlot;
    private RowShape.Role lastRole = RowShape.Role.PLAIN;
    private boolean noted;

    TableRoute(Key key, InputOptions options, StateCache memory, Warnings warnings) {
        this.key = key;
        this.options = options;
        this.warnings = warnings;
        target = options.tables().target(key.source());
        origin = options.tables().origin(key.source(), target);
        known = memory.columnsOf(target);
        List<String> configured = options.tables().primaryKey(key.source(), target);
        keyConfigured = configured != null;
        routeColumn = key.style() == Style.PLAIN ? null : routeColumn(configured);
        landsKeyFields =
                key.style() != Style.PLAIN && (keyConfigured || options.tables().mergesShards(key.source(), target));
        primaryKey = configured != null ? configured : keyOfRecord();
        rowKey = primaryKey.stream()
                .filter(name -> !name.equals(KafkaColumn.TOPIC_NAME))
                .toList();
        reservedNames = Stream.concat(
                        options.kafkaColumns().stream()
                                .map(column -> column.field().name()),
                        options.headerColumns().stream()
                                .filter(column -> key.style() != Style.PLAIN)
                                .map(column -> column.field().name()))
                .collect(Collectors.toSet());
        warnOfLostDistinctions();
    }

    private List<String> keyOfRecord() {
        List<String> names = key.recordKey().names();
        if (key.recordKey().bare()) {
            return key.style() == Style.PLAIN || key.style() == Style.ENVELOPE ? List.of() : List.of(BARE_KEY);
        }
        return names == null
                ? List.of()
                : names.stream().filter(this::isKeyField).map(this::keyColumn).toList();
    }

    private @Nullable String routeColumn(@Nullable List<String> configuredKey) {
        String configured = SourceTable.routeField(configuredKey);
        boolean merges = !key.source().route().isEmpty() && options.tables().mergesShards(key.source(), target);
        return configured == null && merges
                ? SourceTable.routeField(key.recordKey().names())
                : configured;
    }

    private boolean isKeyField(String name) {
        return !SourceTable.isRouteField(name) || name.equals(routeColumn);
    }

    private String keyColumn(String field) {
        return isDocument() && field.equals(MongoIds.IN_KEY) ? MongoIds.IN_VALUE : field;
    }

    private boolean isDocument() {
        return key.recordKey().reading() == RecordKeys.Reading.DOCUMENT_ID;
    }

    private void warnOfLostDistinctions() {
        if (key.style() == Style.ENVELOPE && key.recordKey().bare() && !keyConfigured) {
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
    }

    public TableName sourceName() {
        return origin.table();
    }

    public void readRow(Document row, Row into) {
        if (ownColumns != null && row instanceof AvroDocument avro && avro.type() == key.rowType()) {
            into.read(avro, ownColumns);
            return;
        }
        read(row, rowColumns, this::isRowField, UnaryOperator.identity(), into);
        ownColumns = rowColumns.get(key.rowType());
    }

    private boolean isRowField(String name) {
        return key.style() != Style.FLAT || !FLAT_FIELDS.contains(name);
    }

    /** Reads the row of a delete. Where a key names the row, any other value that does not fit is left out. */
    public void readDeletedRow(Document row, Row into) {
        try {
            readRow(row, into);
        } catch (BadValueException unfit) {
            if (rowKey.isEmpty()) {
                throw unfit;
            }
            if (row instanceof AvroDocument avro) {
                into.readWhatFits(avro, columns(avro.type(), rowColumns, this::isRowField, name -> name), rowKey);
            } else {
                readWhatFits((SchemalessDocument) row, into);
            }
        }
    }

    private void readWhatFits(SchemalessDocument row, Row into) {
        into.clear(true, List.of());
        row.fields().forEach((field, value) -> {
            String name = String.valueOf(field);
            try {
                if (isRowField(name)) {
                    into.addLoose(requireFree(name), value);
                }
            } catch (BadValueException unfit) {
                if (rowKey.contains(name)) {
                    throw unfit;
                }
            }
        });
    }

    public void readKey(Document recordKey, Row into) {
        String bareName = rowKey.size() == 1 ? rowKey.get(0) : BARE_KEY;
        try {
            read(
                    recordKey,
                    keyColumns,
                    this::isKeyField,
                    name -> recordKey.isRecord() ? keyColumn(name) : bareName,
                    into);
        } catch (BadValueException e) {
            throw e.inField("(key)");
        }
    }

    /** Adds the router's identifier to an envelope's row, if it lands. */
    public void addRoute(Row row) {
        if (routeColumn != null && row.indexOf(routeColumn, 0) < 0) {
            String route = key.source().route().isEmpty() ? null : key.source().route();
            if (row.isLoose()) {
                row.addLoose(routeColumn, route);
            } else {
                row.addText(routeColumn, ColumnKind.STRING, route);
            }
        }
    }

    /**
     * Whether an envelope's row must take a column of the table's key from the record's key, as it must for a router's
     * field of any name. Where nothing asks for such a column, the table lands with no key.
     */
    public boolean needsKeyField(Row row) {
        for (String name : rowKey) {
            if (row.indexOf(name, 0) < 0 && key.recordKey().has(name)) {
                if (!landsKeyFields) {
                    warnings.once(
                            target + " lacks " + name,
                            () -> "Table " + target + " lands with no primary key, since its rows lack the field "
                                    + name
                                    + " of their records' keys. Set table.primary.key, with that field to land it, or without it.");
                }
                return landsKeyFields;
            }
        }
        return false;
    }

    /** A row of the table's columns with no values. */
    public void readNothing(Row into) {
        RecordType type = key.rowType();
        into.clear(
                type == null,
                type == null
                        ? List.of()
                        : columns(type, rowColumns, name -> true, name -> name).fields());
    }

    private void read(
            Document document,
            Map<RecordType, RecordMapping> cache,
            Predicate<String> keep,
            UnaryOperator<String> rename,
            Row into) {
        if (document instanceof AvroDocument avro) {
            into.read(avro, columns(avro.type(), cache, keep, rename));
            return;
        }
        into.clear(true, List.of());
        ((SchemalessDocument) document).fields().forEach((field, value) -> {
            String name = rename.apply(String.valueOf(field));
            if (keep.test(name)) {
                into.addLoose(requireFree(name), value);
            }
        });
    }

    private RecordMapping columns(
            RecordType type,
            Map<RecordType, RecordMapping> cache,
            Predicate<String> keep,
            UnaryOperator<String> rename) {
        RecordMapping columns = cache.get(type);
        if (columns == null) {
            // SQL Server's datetimeoffset has seven digits unless declared otherwise.
            TypeMapper mapper =
                    new TypeMapper(options.types(), key.source().connector().equals("sqlserver"));
            columns = RecordMapping.of(
                    type, mapper, keep, rename, name -> options.tables().isText(key.source(), target, name));
            columns.forEach(type, new TypeWarnings(options.types(), target, warnings)::check);
            cache.put(type, columns);
        }
        return columns;
    }

    /** Every row of a binding has the fields of the first, unless it is loose or has only its key. */
    public Batch.Slot slot(RowShape.Role role, Row row, String partition) {
        Batch.Slot slot = lastSlot;
        if (key.style() == Style.KEY_ONLY) {
            if (slot == null || !slot.shape().structure().columns().equals(row.fields())) {
                slot = new Batch.Slot(shape(role, row), "");
                lastSlot = slot;
            }
        } else if (slot == null || role != lastRole) {
            slot = slots.computeIfAbsent(role, unused -> new Batch.Slot(shape(role, row), ""));
            lastSlot = slot;
            lastRole = role;
        }
        return partition.isEmpty() ? slot : new Batch.Slot(slot.shape(), partition);
    }

    /** Tells {@link #known} of a row of a change stream that is no delete, and has had its {@link #slot}. */
    public void noteColumns(Row row) {
        if (row.isLoose() || isDocument()) {
            for (String name : rowKey) {
                int column = row.indexOf(name, 0);
                if (column >= 0 && row.value(column) != null) {
                    known.addInferredKey(primaryKey, name, row.field(column).type());
                }
            }
        } else if (!noted) {
            noted = true;
            known.add(Objects.requireNonNull(lastSlot).shape().structure());
        }
    }

    private RowShape shape(RowShape.Role role, Row row) {
        boolean keyUnknown = key.recordKey().names() == null && !keyConfigured;
        if (row.isLoose()) {
            return new RowShape(
                    origin, role, RowShape.Form.LOOSE, new TableSchema(List.of(), primaryKey), keyUnknown, false);
        }
        List<Field> fields = row.fields();
        fields.forEach(field -> requireFree(field.name()));
        if (fields.isEmpty()) {
            throw new BadValueException("the record has no field that could be a column");
        }
        TableSchema structure = new TableSchema(fields, List.of()).withKey(primaryKey);
        boolean truncate = key.style() == Style.ENVELOPE && key.recordKey().names() == null;
        if (keyConfigured && structure.key().isEmpty() && !truncate) {
            List<String> missing = new ArrayList<>(rowKey);
            missing.removeIf(name -> structure.indexOf(name) >= 0);
            throw new BadValueException("table.primary.key names " + missing + ", which table " + target
                    + " lacks; give this table its own key, as in " + target + "=<column>");
        }
        RowShape.Form form = key.style() == Style.KEY_ONLY
                ? RowShape.Form.KEY_ONLY
                : isDocument() ? RowShape.Form.DOCUMENT : RowShape.Form.TYPED;
        return new RowShape(origin, role, form, structure, keyUnknown, keyBytesAreText());
    }

    public boolean keyBytesAreText() {
        return key.recordKey().reading() == RecordKeys.Reading.BYTES_AS_TEXT;
    }

    private String requireFree(String name) {
        if (reservedNames.contains(name)) {
            throw new BadValueException("the column " + name + " has the name of one that Landfall adds; rename it, or"
                    + " leave ours out of changes.header.columns or kafka.columns");
        }
        return name;
    }
}
