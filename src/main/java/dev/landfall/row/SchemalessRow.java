package dev.landfall.row;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.row.value.Printer;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row with no schema. Each value follows a tag, and a column's type is that of the value which it holds now. */
public final class SchemalessRow extends Row {
    private static final int MAX_KEYS = 100_000;

    public SchemalessRow begin() {
        reset(List.of());
        return this;
    }

    /** @throws BadValueException if the value cannot land; the row is then as it was */
    public void add(String name, @Nullable Object value) {
        if (count() == MAX_KEYS) {
            throw new BadValueException("the value has more than " + MAX_KEYS + " top-level keys");
        }
        try {
            endAdded(new Field(name, SchemalessEncoding.writeValue(value, bytes).type));
        } catch (BadValueException e) {
            bytes.truncate(starts[count()]);
            throw e.inField(name);
        }
    }

    @Override
    public void addText(String name, @Nullable String text) {
        add(name, text);
    }

    @Override
    public void addFrom(Row other, int column) {
        Field field = other.field(column);
        if (other instanceof SchemalessRow) {
            other.copyColumn(column, bytes);
            endAdded(field);
        } else {
            BinaryReader integer = field.type().kind().isInteger() ? other.value(column) : null;
            add(field.name(), integer != null ? (Object) integer.readLong() : other.text(column));
        }
    }

    @Override
    boolean hasPrefix(int column) {
        return true;
    }

    @Override
    Printer jsonPrinter(int column) {
        BinaryReader tagged = new BinaryReader().reset(bytes.array(), starts[column], starts[column + 1]);
        return SchemalessEncoding.Tag.read(tagged) == SchemalessEncoding.Tag.DOUBLE_TEXT
                ? ValueText.of(field(column).type())
                : super.jsonPrinter(column);
    }
}
