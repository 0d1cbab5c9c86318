package dev.landfall.input.routing;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.Row;
import dev.landfall.row.value.Conversions;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.KafkaColumn;
import dev.landfall.table.TableName;
import dev.landfall.table.TableSchema;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys and column types that a table of changes has had. A delete that has only its key is checked against them
 * when it is read, since a later step could not refuse it.
 *
 * <p>They come from the rows that this task has read. If those do not settle a check, the record waits while the
 * table's ledger is fetched.
 */
public final class KnownColumns {
    private final TableName table;
    private final Function<ColumnKind, String> typeNames;
    private final Runnable askForLedger;
    private final Map<String, Set<ColumnType>> types = new HashMap<>();
    private final Set<List<String>> keys = new LinkedHashSet<>(2);
    private @Nullable List<String> key;
    private boolean hasLedger;

    /** Whether the table's columns are inferred. Only their key is noted then, so an unknown column proves nothing. */
    private boolean inferred;

    public KnownColumns(TableName table, Function<ColumnKind, String> typeNames, Runnable askForLedger) {
        this.typeNames = typeNames;
        this.table = table;
        this.askForLedger = askForLedger;
    }

    void add(TableSchema schema) {
        key = schema.key();
        addTypes(schema);
    }

    void addInferredKey(List<String> names, String column, ColumnType type) {
        key = names;
        keys.add(names);
        inferred = true;
        addType(column, type);
    }

    /** @param current false if a partition was opened after the ledger was asked for */
    public void addLanded(List<TableSchema> oldestFirst, boolean current) {
        oldestFirst.forEach(this::addTypes);
        if (key == null && !oldestFirst.isEmpty()) {
            key = oldestFirst.get(oldestFirst.size() - 1).key();
        }
        hasLedger = current;
    }

    private void addTypes(TableSchema schema) {
        keys.add(schema.key());
        for (Field column : schema.columns()) {
            // A nested column could collect any number of types here, so only one in the key is noted.
            if (!column.type().kind().isNested() || schema.key().contains(column.name())) {
                addType(column.name(), column.type());
            }
        }
    }

    private void addType(String column, ColumnType type) {
        types.computeIfAbsent(column, unused -> new LinkedHashSet<>(2)).add(type);
    }

    /** Another task may since have landed other columns. */
    public void outdate() {
        hasLedger = false;
    }

    /**
     * The table's key, or null if it has had no row.
     *
     * @throws StateNeededException if only the ledger can tell
     */
    public @Nullable List<String> key() {
        if (key == null) {
            requireLedger();
        }
        return key;
    }

    /**
     * Refuses a value of the key that its column cannot hold. A table that has had no row takes any.
     *
     * @throws StateNeededException if only the ledger can tell
     */
    public void requireFit(Row row, int column, boolean bytesAreText) {
        Field field = row.field(column);
        Set<ColumnType> choices = types.getOrDefault(field.name(), Set.of());
        for (ColumnType type : choices) {
            BinaryReader value = row.value(column);
            if (value == null || Conversions.convert(field.type(), value, type, bytesAreText, new BinaryWriter(32))) {
                return;
            }
        }
        requireLedger();
        if (!choices.isEmpty()) {
            String columnType = typeNames.apply(choices.iterator().next().kind());
            throw new BadValueException(BadValueException.quote(String.valueOf(row.text(column)))
                            + " cannot be a value of"
                            + " this " + columnType + " column, so the delete names no row; fix the producer, or set"
                            + " key.converter to the one that it writes keys with")
                    .inField(field.name())
                    .inField("(key)");
        }
        if (key != null && !inferred) {
            throw new BadValueException("table " + table + " has no column " + field.name() + ", so the delete names no"
                    + " row; fix the producer, or name the key's column with table.primary.key");
        }
    }

    /**
     * Refuses a delete whose key covers none of the keys that the table has had: it could name several rows.
     *
     * @throws StateNeededException if only the ledger can tell
     */
    public void requireWholeKey(List<String> columns) {
        List<String> lacked = null;
        for (List<String> known : keys) {
            if (!known.isEmpty()
                    && known.stream().allMatch(name -> columns.contains(name) || name.equals(KafkaColumn.TOPIC_NAME))) {
                return;
            }
            lacked = known.isEmpty() ? lacked : known;
        }
        requireLedger();
        if (lacked != null) {
            throw new BadValueException("the delete names no row, since it does not carry the key " + lacked
                    + " of table " + table + "; fix the producer, or name the key's columns with table.primary.key");
        }
    }

    private void requireLedger() {
        if (!hasLedger) {
            askForLedger.run();
            throw new StateNeededException();
        }
    }
}
