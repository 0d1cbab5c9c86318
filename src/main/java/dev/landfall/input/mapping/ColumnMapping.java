package dev.landfall.input.mapping;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.Printer;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;

/** The column type that an Avro type lands as, and how its values get into a row. */
public record ColumnMapping(ColumnType type, Copier copier) {

    /** Reads one value, checks that the column can hold it exactly, and leaves it in the column's encoding. */
    @FunctionalInterface
    public interface Copier {
        public void copy(CopyContext context);
    }

    /** A text column whose values {@code printer} reads straight from the source. */
    public static ColumnMapping printed(Printer printer) {
        return new ColumnMapping(ColumnType.of(ColumnKind.STRING), context -> {
            int from = context.in.position();
            BinaryWriter text = new BinaryWriter(48);
            printer.print(context.in, text);
            context.replace(from).writeBytes(text.array(), 0, text.size());
        });
    }

    /** The refusal of a value that is legal at its source, and that a text column could hold. */
    public static BadValueException doesNotFit(String value, String why) {
        return new BadValueException(BadValueException.quote(value) + " " + why
                + "; to land the column as exact text, name it in table.text.columns");
    }

    /** The same values as their text, in a column of kind STRING or JSON. */
    ColumnMapping asText(ColumnKind kind) {
        Printer printer = ValueText.of(type);
        ColumnType textType = type.nullable() ? ColumnType.of(kind).orNull() : ColumnType.of(kind);
        return new ColumnMapping(textType, context -> {
            int start = context.flush().size();
            copier.copy(context);
            BinaryWriter out = context.flush();
            BinaryReader typed = new BinaryReader().reset(out.array(), start, out.size());
            if (!type.nullable() || typed.readLong() != 0) {
                int valueStart = typed.position();
                BinaryWriter text = new BinaryWriter();
                printer.print(typed, text);
                out.truncate(valueStart);
                out.writeBytes(text.array(), 0, text.size());
            }
        });
    }
}
