package dev.landfall.stage.schema;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.destination.landing.TableVersions;
import dev.landfall.row.RowShape;
import dev.landfall.row.value.Conversions;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.Operation;
import dev.landfall.table.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each row of a batch the structure of the file that it lands in. */
public final class FileSchemas {
    /** Stands in when a table's records have had no value yet, since a file needs a column. */
    private static final TableSchema NO_COLUMNS = new TableSchema(
            List.of(new Field("value", ColumnType.of(ColumnKind.JSON).orNull())), List.of());

    private final Batch batch;
    private final TableVersions versions;
    private final InferredSchema inferred;
    private final Map<RowShape, TableSchema> settled = new HashMap<>();
    private final BinaryWriter scratch = new BinaryWriter(32);

    /** The table's versions that have more columns than their key, newest first. */
    private final Set<TableSchema> landed = new LinkedHashSet<>();

    private @Nullable List<TableSchema> lenders;

    public FileSchemas(Batch batch, TableVersions versions, InferredSchema inferred) {
        this.batch = batch;
        this.versions = versions;
        this.inferred = inferred;
        newestFirst().stream()
                .filter(structure ->
                        structure.columns().size() > structure.key().size())
                .forEach(landed::add);
    }

    private List<TableSchema> newestFirst() {
        List<TableSchema> structures = new ArrayList<>(versions.structures());
        Collections.reverse(structures);
        return structures;
    }

    /** The structure that rows of this shape have if they borrow none. */
    public TableSchema own(RowShape shape) {
        return settled.computeIfAbsent(shape, this::settle);
    }

    private TableSchema settle(RowShape shape) {
        TableSchema own = declared(shape);
        if (!shape.keyUnknown()) {
            return own;
        }
        for (Batch.Slot slot : batch.slots()) {
            RowShape other = slot.shape();
            if (!other.keyUnknown()
                    && other.form() != RowShape.Form.KEY_ONLY
                    && declared(other).columns().equals(own.columns())) {
                return declared(other);
            }
        }
        return own.withKey(versions.keyOf(own));
    }

    private TableSchema declared(RowShape shape) {
        if (!inferred.covers(shape)) {
            return shape.structure();
        }
        TableSchema columns = inferred.columns().columns().isEmpty() ? NO_COLUMNS : inferred.columns();
        return columns.withKey(shape.structure().key());
    }

    /**
     * The structure for a delete or a truncate with a schema. If that schema is new and only lacks some of the table's
     * columns, it shows no DDL, and the row borrows the table's.
     *
     * @param near the structures of the rows before it, the likeliest first
     */
    public TableSchema forPartial(SpooledRow row, List<TableSchema> near) {
        TableSchema own = own(row.shape());
        boolean truncate = Objects.requireNonNull(row.change()).operation() == Operation.TRUNCATE;
        // With no key, every column names the deleted row, and a null in one would name another.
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
     * The structure for a delete that has only its key: the first of its table's that holds the key. Its own columns
     * serve only while the table has no such structure.
     *
     * @param near the structures of the rows before it, the likeliest first
     */
    public TableSchema forKeyOnly(SpooledRow row, List<TableSchema> near) {
        List<String> key = row.shape().structure().key();
        TableSchema otherKey = null;
        for (List<TableSchema> choices : List.of(near, lenders())) {
            for (TableSchema table : choices) {
                if (holds(table, row, key::contains)) {
                    if (key.containsAll(table.key())) {
                        return table;
                    }
                    otherKey = otherKey == null ? table.withKey(key) : otherKey;
                }
            }
        }
        return otherKey == null ? row.shape().structure() : otherKey;
    }

    private List<TableSchema> lenders() {
        if (lenders == null) {
            List<RowShape> shapes = batch.slots().stream()
                    .map(Batch.Slot::shape)
                    .filter(shape -> shape.form() != RowShape.Form.KEY_ONLY)
                    .toList();
            Set<TableSchema> all = new LinkedHashSet<>();
            shapes.stream().filter(inferred::covers).map(this::own).forEach(all::add);
            all.addAll(landed);
            shapes.stream().map(this::own).forEach(all::add);
            all.addAll(newestFirst());
            lenders = List.copyOf(all);
        }
        return lenders;
    }

    /** Whether the table has each of these columns of the row, and can hold its value exactly. */
    private boolean holds(TableSchema table, SpooledRow row, Predicate<String> columns) {
        RowShape shape = row.shape();
        BinaryReader in = row.columns();
        int start = in.position();
        boolean holds = true;
        for (int i = 0; holds && i < shape.structure().columns().size(); i++) {
            String name = shape.structure().columns().get(i).name();
            if (!columns.test(name)) {
                EncodedValues.skip(shape.encodedType(i), in);
                continue;
            }
            int column = table.indexOf(name);
            scratch.truncate(0);
            holds = column >= 0
                    && (in.readLong() == 0
                            || Conversions.convert(
                                    shape.encodedType(i),
                                    in,
                                    table.columns().get(column).type(),
                                    shape.bytesAreText(),
                                    scratch));
        }
        in.seek(start);
        return holds;
    }
}
