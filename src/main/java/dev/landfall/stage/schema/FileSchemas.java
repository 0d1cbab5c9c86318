package dev.landfall.stage.schema;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.RowEncoding;
import dev.landfall.row.RowShape;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.Operation;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each row of a batch the schema of the file that it lands in. */
public final class FileSchemas {
    /** Stands in when a table's records have had no value yet, since a file needs a column. */
    private static final TableSchema NO_COLUMNS = new TableSchema(
            List.of(new Field("value", ColumnType.of(ColumnKind.JSON).orNull())), List.of());

    private final Batch batch;
    private final SchemaHistory history;
    private final InferredSchema inferred;
    private final Map<RowShape, TableSchema> ownSchemas = new HashMap<>();
    private final BinaryWriter scratch = new BinaryWriter(32);

    /** The table's earlier schemas that have more columns than their key, newest first. */
    private final Set<TableSchema> landed = new LinkedHashSet<>();

    private @Nullable List<TableSchema> borrowable;

    public FileSchemas(Batch batch, SchemaHistory history, InferredSchema inferred) {
        this.batch = batch;
        this.history = history;
        this.inferred = inferred;
        history.newestFirst().stream()
                .filter(schema -> schema.columns().size() > schema.key().size())
                .forEach(landed::add);
    }

    /** The schema that rows of this shape have unless they borrow one. */
    public TableSchema own(RowShape shape) {
        return ownSchemas.computeIfAbsent(shape, this::withKnownKey);
    }

    /** A record with no key takes the key of other rows with its columns, in this batch or an earlier one. */
    private TableSchema withKnownKey(RowShape shape) {
        TableSchema own = declared(shape);
        if (!shape.keyUnknown()) {
            return own;
        }
        for (Batch.Slot slot : batch.slots()) {
            RowShape other = slot.shape();
            if (!other.keyUnknown()
                    && !other.isKeyOnly()
                    && declared(other).columns().equals(own.columns())) {
                return declared(other);
            }
        }
        return own.withKey(history.keyOf(own.columns()));
    }

    /**
     * For the empty load of a truncate, which names no key. If a DDL came just before it, no other row has its columns, so it
     * takes the key of the table's newest schema. A loader creates its table from that file.
     */
    public TableSchema withEarlierKey(RowShape shape, TableSchema schema) {
        if (!shape.keyUnknown() || !schema.key().isEmpty()) {
            return schema;
        }
        Stream<TableSchema> ofBatch = batch.slots().stream()
                .map(Batch.Slot::shape)
                .filter(other -> !other.keyUnknown())
                .map(this::own);
        return Stream.concat(ofBatch, history.newestFirst().stream())
                .map(TableSchema::key)
                .findFirst()
                .filter(key -> key.stream().allMatch(name -> schema.indexOf(name) >= 0))
                .map(schema::withKey)
                .orElse(schema);
    }

    private TableSchema declared(RowShape shape) {
        if (!inferred.covers(shape)) {
            return shape.schema();
        }
        TableSchema columns = inferred.columns().columns().isEmpty() ? NO_COLUMNS : inferred.columns();
        return columns.withKey(shape.schema().key());
    }

    /**
     * The schema for a delete or a truncate that brings its own. If its schema is new and only lacks some of the table's
     * columns, that is no sign of a DDL, and the row borrows the table's.
     *
     * @param near the schemas of the rows before it, the likeliest first
     */
    public TableSchema forPartial(SpooledRow row, List<TableSchema> near) {
        TableSchema own = own(row.shape());
        boolean truncate = Objects.requireNonNull(row.change()).operation() == Operation.TRUNCATE;
        // In a table with no key, all the columns together name the deleted row. Added nulls would name another.
        if (inferred.covers(row.shape()) || landed.contains(own) || (own.key().isEmpty() && !truncate)) {
            return own;
        }
        return Stream.concat(near.stream(), landed.stream())
                .filter(table -> table.columns().size() > own.columns().size()
                        && (truncate || own.key().equals(table.key()))
                        && holds(table, row, name -> true))
                .findFirst()
                .orElse(own);
    }

    /**
     * The schema for a delete that has only its key: the first of its table's that holds the key. The delete's own
     * columns serve only while the table has no such schema.
     *
     * @param near the schemas of the rows before it, the likeliest first
     */
    public TableSchema forKeyOnly(SpooledRow row, List<TableSchema> near) {
        List<String> key = row.shape().schema().key();
        TableSchema withOtherKey = null;
        for (List<TableSchema> choices : List.of(near, borrowable())) {
            for (TableSchema table : choices) {
                if (holds(table, row, key::contains)) {
                    if (key.containsAll(table.key())) {
                        return table;
                    }
                    withOtherKey = withOtherKey == null ? table.withKey(key) : withOtherKey;
                }
            }
        }
        return withOtherKey == null ? row.shape().schema() : withOtherKey;
    }

    /** Best first: the inferred schemas, which are the widest, then those that have landed, then this batch's. */
    private List<TableSchema> borrowable() {
        if (borrowable == null) {
            List<RowShape> shapes = batch.slots().stream()
                    .map(Batch.Slot::shape)
                    .filter(shape -> !shape.isKeyOnly())
                    .toList();
            Set<TableSchema> all = new LinkedHashSet<>();
            shapes.stream().filter(inferred::covers).map(this::own).forEach(all::add);
            all.addAll(landed);
            shapes.stream().map(this::own).forEach(all::add);
            all.addAll(history.newestFirst());
            borrowable = List.copyOf(all);
        }
        return borrowable;
    }

    /** Whether the table has each of the row's needed columns, and can hold its value exactly. */
    private boolean holds(TableSchema table, SpooledRow row, Predicate<String> needed) {
        RowEncoding encoding = row.shape().encoding();
        int start = row.columns().position();
        List<String> unfit = new ArrayList<>(0);
        encoding.forEachValue(row.columns(), (index, name, value) -> {
            if (unfit.isEmpty() && needed.test(name)) {
                int column = table.indexOf(name);
                scratch.truncate(0);
                if (column < 0
                        || !encoding.convert(
                                index, value, table.columns().get(column).type(), scratch)) {
                    unfit.add(name);
                }
            }
        });
        row.columns().seek(start);
        return unfit.isEmpty();
    }
}
