package dev.landfall.row;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.input.document.AvroDocument;
import dev.landfall.input.mapping.ColumnMapping;
import dev.landfall.input.mapping.CopyContext;
import dev.landfall.input.mapping.PrimitiveMappings;
import dev.landfall.input.mapping.RecordMapping;
import dev.landfall.row.value.JsonPrinter;
import dev.landfall.row.value.SchemalessValues;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.TableSchema;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checked values of one row, each of which can be found again. A typed row has the encoding of its fields' types.
 * In a loose one each value follows its tag, and a field's type is that of the value at hand. Reused.
 */
public final class Row {
    private static final int KEPT_BYTES = 1 << 20;
    private static final ColumnType TEXT = ColumnType.of(ColumnKind.STRING).orNull();

    private final BinaryWriter bytes = new BinaryWriter();
    private final CopyContext copying = new CopyContext(bytes);
    private final BinaryReader reader = new BinaryReader();
    private final List<Field> added = new ArrayList<>();
    private List<Field> declared = List.of();
    private int[] starts = new int[16];
    private boolean loose;

    /** Makes this a row of these fields with no values: all of them are null. */
    public void clear(boolean isLoose, List<Field> fields) {
        bytes.clear(KEPT_BYTES);
        added.clear();
        copying.valuesCut = 0;
        declared = fields;
        loose = isLoose;
        ensureRoom();
        Arrays.fill(starts, 0, fields.size() + 1, 0);
    }

    public void read(AvroDocument document, RecordMapping columns) {
        clear(false, columns.fields());
        copying.begin(document.bytes, document.from, document.to);
        ColumnMapping.Copier[] copiers = columns.copiers();
        boolean[] kept = columns.kept();
        int field = 0;
        try {
            for (int column = 0; field < copiers.length; field++) {
                if (copiers[field] == PrimitiveMappings.TEXT) {
                    PrimitiveMappings.TEXT.copy(copying);
                } else {
                    copiers[field].copy(copying);
                }
                if (kept[field]) {
                    starts[++column] = copying.rowPosition();
                } else {
                    copying.flush().truncate(starts[column]);
                }
            }
        } catch (BadValueException e) {
            throw e.inField(columns.sourceNames().get(field));
        }
        copying.flush();
        AvroDocument.requireEnd(copying.in);
    }

    /** Like {@link #read}, but slower, and a value that does not fit is null unless its column is one of these. */
    public void readWhatFits(AvroDocument document, RecordMapping columns, List<String> needed) {
        clear(false, columns.fields());
        for (int field = 0, column = 0; field < columns.copiers().length; field++) {
            if (!columns.kept()[field]) {
                continue;
            }
            copying.begin(document.bytes, document.start(field), document.start(field + 1));
            try {
                columns.copiers()[field].copy(copying);
                copying.flush();
            } catch (BadValueException e) {
                if (needed.contains(field(column).name())) {
                    throw e.inField(columns.sourceNames().get(field));
                }
                bytes.truncate(starts[column]);
            }
            starts[++column] = bytes.size();
        }
    }

    public void addLoose(String name, @Nullable Object value) {
        if (added.size() == TableSchema.MAX_COLUMNS) {
            throw new BadValueException("the value has more than " + TableSchema.MAX_COLUMNS + " top-level keys");
        }
        try {
            endAdded(new Field(name, SchemalessValues.write(value, bytes).type()));
        } catch (BadValueException e) {
            bytes.truncate(starts[count()]);
            throw e.inField(name);
        }
    }

    /** Adds a nullable STRING or JSON column to a typed row. */
    public void addText(String name, ColumnKind kind, @Nullable String text) {
        bytes.writeLong(text == null ? 0 : 1);
        if (text != null) {
            bytes.writeString(text);
        }
        endAdded(new Field(
                name, kind == ColumnKind.STRING ? TEXT : ColumnType.of(kind).orNull()));
    }

    /** Adds another row's column. Between typed and loose rows, what has no common type goes as text. */
    public void addFrom(Row other, int column) {
        Field field = other.field(column);
        if (loose == other.loose) {
            other.copyValue(column, bytes);
            endAdded(field);
        } else if (!loose) {
            addText(field.name(), ColumnKind.STRING, other.text(column));
        } else {
            BinaryReader value = field.type().kind().isInteger() ? other.value(column) : null;
            addLoose(field.name(), value != null ? (Object) value.readLong() : other.text(column));
        }
    }

    /** Adds another row's column to a typed row, as a nullable one of its value's type. */
    public void addTyped(Row other, int column) {
        Field field = other.field(column);
        BinaryReader value = other.value(column);
        bytes.writeLong(value == null ? 0 : 1);
        if (value != null) {
            bytes.writeRaw(value.array(), value.position(), value.remaining());
        }
        endAdded(new Field(field.name(), field.type().orNull()));
    }

    private void endAdded(Field field) {
        added.add(field);
        ensureRoom();
        starts[count()] = bytes.size();
    }

    private void ensureRoom() {
        if (starts.length <= count()) {
            starts = Arrays.copyOf(starts, 2 * count());
        }
    }

    public int valuesCut() {
        return copying.valuesCut;
    }

    public boolean isLoose() {
        return loose;
    }

    public int count() {
        return declared.size() + added.size();
    }

    public Field field(int column) {
        return column < declared.size() ? declared.get(column) : added.get(column - declared.size());
    }

    public List<Field> fields() {
        List<Field> all = new ArrayList<>(declared);
        all.addAll(added);
        return all;
    }

    /** The column with this name, or -1. It is looked for at {@code likely} first. */
    public int indexOf(String name, int likely) {
        int count = count();
        for (int i = 0; i < count; i++) {
            int column = (likely + i) % count;
            if (field(column).name().equals(name)) {
                return column;
            }
        }
        return -1;
    }

    /** A reader at the value, past its tag or null mark, valid until the next call. Null if the value is null. */
    public @Nullable BinaryReader value(int column) {
        if (starts[column] == starts[column + 1]) {
            return null;
        }
        reader.reset(bytes.array(), starts[column], starts[column + 1]);
        return (loose || field(column).type().nullable()) && reader.readLong() == 0 ? null : reader;
    }

    public boolean isNull(String name) {
        int column = indexOf(name, 0);
        return column < 0 || value(column) == null;
    }

    public @Nullable String text(int column) {
        BinaryReader value = value(column);
        return value == null ? null : ValueText.string(field(column).type(), value);
    }

    /** The row as a JSON object. */
    public String json() {
        BinaryWriter json = new BinaryWriter();
        json.writeByte('{');
        for (int column = 0; column < count(); column++) {
            ValueText.ascii(column > 0 ? "," : "", json);
            SchemalessValues.writeJsonString(field(column).name(), json);
            json.writeByte(':');
            ColumnType type = field(column).type().required();
            boolean digits = loose && bytes.array()[starts[column]] == 2 * SchemalessEncoding.Tag.DOUBLE_TEXT.ordinal();
            BinaryReader value = value(column);
            if (value == null) {
                ValueText.ascii("null", json);
            } else {
                (digits ? ValueText.of(type) : JsonPrinter.of(type)).print(value, json);
            }
        }
        json.writeByte('}');
        return new String(json.array(), 0, json.size(), StandardCharsets.UTF_8);
    }

    public boolean hasSameValue(int column, Row other, int otherColumn) {
        return Arrays.equals(
                bytes.array(),
                starts[column],
                starts[column + 1],
                other.bytes.array(),
                other.starts[otherColumn],
                other.starts[otherColumn + 1]);
    }

    /**
     * Writes the row as it is spooled.
     *
     * @param allNullable whether every column of a typed row gets a null mark
     * @param nulled the columns to write as null; only with a loose row or {@code allNullable}
     */
    public void write(boolean allNullable, @Nullable BitSet nulled, BinaryWriter out) {
        if (!loose && !allNullable) {
            out.writeRaw(bytes.array(), 0, bytes.size());
            return;
        }
        if (loose) {
            out.writeLong(count());
        }
        for (int column = 0; column < count(); column++) {
            Field field = field(column);
            if (loose) {
                out.writeString(field.name());
            }
            if (starts[column] == starts[column + 1] || (nulled != null && nulled.get(column))) {
                out.writeLong(0);
                continue;
            }
            if (!loose && !field.type().nullable()) {
                out.writeLong(1);
            }
            copyValue(column, out);
        }
    }

    private void copyValue(int column, BinaryWriter out) {
        out.writeRaw(bytes.array(), starts[column], starts[column + 1] - starts[column]);
    }
}
