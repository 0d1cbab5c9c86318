package dev.landfall.row;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row whose columns have declared types. Its bytes are the Avro binary of a record with those fields. */
public final class TypedRow extends Row {
    private int valuesCut;

    /** Begins a row of these columns. The caller writes their values to {@link #buffer}, and ends each in turn. */
    public TypedRow begin(List<Field> columns) {
        reset(columns);
        valuesCut = 0;
        return this;
    }

    public BinaryWriter buffer() {
        return bytes;
    }

    public int startOf(int column) {
        return starts[column];
    }

    public void endColumn(int column, int position) {
        starts[column + 1] = position;
    }

    /** How many of the row's times and timestamps lost digits to {@code types.nanos=micros}. */
    public int valuesCut() {
        return valuesCut;
    }

    public void setValuesCut(int count) {
        valuesCut = count;
    }

    @Override
    public void addText(String name, @Nullable String text) {
        addText(name, ColumnKind.STRING, text);
    }

    /** @param kind STRING or JSON */
    public void addText(String name, ColumnKind kind, @Nullable String text) {
        bytes.writeLong(text == null ? 0 : 1);
        if (text != null) {
            bytes.writeString(text);
        }
        endAdded(new Field(name, ColumnType.of(kind).orNull()));
    }

    @Override
    public void addFrom(Row other, int column) {
        if (other instanceof TypedRow) {
            other.copyColumn(column, bytes);
            endAdded(other.field(column));
        } else {
            addText(other.field(column).name(), other.text(column));
        }
    }

    /** Adds a column of any row as a nullable one, with the type that its value has. */
    public void addNullable(Row other, int column) {
        Field field = other.field(column);
        BinaryReader value = other.value(column);
        bytes.writeLong(value == null ? 0 : 1);
        if (value != null) {
            bytes.writeRaw(value.array(), value.position(), value.remaining());
        }
        endAdded(new Field(field.name(), field.type().orNull()));
    }

    @Override
    boolean hasPrefix(int column) {
        return field(column).type().nullable();
    }
}
