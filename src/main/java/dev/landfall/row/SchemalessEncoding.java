package dev.landfall.row;

import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.row.value.JsonPrinter;
import dev.landfall.row.value.SchemalessValues;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.TableSchema;
import java.util.BitSet;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A row with no schema: a count, then a name, a {@link Tag} and a value for each field.
 *
 * @param schema the key alone, with no columns
 */
public record SchemalessEncoding(TableSchema schema) implements RowEncoding {
    /** The type of one value. {@link #NULL} comes first, so that a tag also serves as a null flag. */
    enum Tag {
        NULL(ColumnKind.STRING),
        BOOLEAN(ColumnKind.BOOLEAN),
        LONG(ColumnKind.INT64),
        DOUBLE(ColumnKind.DOUBLE),
        /** A number that a double holds exactly, kept as it was written in case its column widens to text. */
        DOUBLE_TEXT(ColumnKind.STRING),
        STRING(ColumnKind.STRING),
        JSON(ColumnKind.JSON),
        /** A number that no double holds exactly. Its column is text. */
        NUMBER_TEXT(ColumnKind.STRING);

        private static final Tag[] ALL = values();

        /** How the value is encoded. A null has no value. */
        final ColumnType type;

        Tag(ColumnKind encoding) {
            this.type = ColumnType.of(encoding);
        }

        static Tag read(BinaryReader in) {
            return ALL[in.readInt()];
        }
    }

    @Override
    public boolean infersColumns() {
        return true;
    }

    @Override
    public boolean accepts(Row row) {
        return row instanceof SchemalessRow;
    }

    @Override
    public void write(Row row, @Nullable BitSet nulled, BinaryWriter out) {
        out.writeLong(row.count());
        for (int column = 0; column < row.count(); column++) {
            out.writeString(row.field(column).name());
            if (nulled != null && nulled.get(column)) {
                out.writeLong(Tag.NULL.ordinal());
            } else {
                row.copyColumn(column, out);
            }
        }
    }

    @Override
    public void forEachValue(BinaryReader row, ValueVisitor visitor) {
        for (int index = 0, count = row.readInt(); index < count; index++) {
            String name = row.readString();
            int start = row.position();
            visitor.visit(index, name, row);
            row.seek(start);
            Tag tag = Tag.read(row);
            if (tag != Tag.NULL) {
                EncodedValues.skip(tag.type, row);
            }
        }
    }

    @Override
    public @Nullable ColumnType readType(int index, BinaryReader value) {
        Tag tag = Tag.read(value);
        return tag == Tag.NULL ? null : tag == Tag.DOUBLE_TEXT ? Tag.DOUBLE.type : tag.type;
    }

    /** The column must have been widened to hold the value, so this never gives false. */
    @Override
    public boolean convert(int index, BinaryReader value, ColumnType column, BinaryWriter out) {
        Tag tag = Tag.read(value);
        out.writeLong(tag == Tag.NULL ? 0 : 1);
        if (tag == Tag.NULL) {
            return true;
        }
        if (tag.type.kind() == column.kind() || tag == Tag.JSON) {
            EncodedValues.copy(tag.type, value, out);
        } else if (column.kind() == ColumnKind.DOUBLE) {
            out.writeDouble(tag == Tag.LONG ? (double) value.readLong() : Double.parseDouble(value.readString()));
        } else {
            out.writeString(ValueText.string(tag.type, value));
        }
        return true;
    }

    @Override
    public boolean printJson(int index, BinaryReader value, BinaryWriter out) {
        Tag tag = Tag.read(value);
        if (tag != Tag.NULL) {
            boolean digits = tag == Tag.DOUBLE_TEXT || tag == Tag.NUMBER_TEXT;
            (digits ? ValueText.of(tag.type) : JsonPrinter.of(tag.type)).print(value, out);
        }
        return tag != Tag.NULL;
    }

    /** Writes a Java value after its tag. */
    static Tag writeValue(@Nullable Object value, BinaryWriter out) {
        String digits = SchemalessValues.digits(value);
        Tag tag =
                digits == null ? tagOf(value) : SchemalessValues.fitsDouble(digits) ? Tag.DOUBLE_TEXT : Tag.NUMBER_TEXT;
        out.writeLong(tag.ordinal());
        if (digits != null) {
            out.writeString(digits);
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number && tag == Tag.LONG) {
            out.writeLong(number.longValue());
        } else if (value instanceof Number number && tag == Tag.DOUBLE) {
            out.writeDouble(SchemalessValues.toDouble(number));
        } else if (tag == Tag.JSON) {
            BinaryWriter json = BinaryWriter.forRecord(Limits.ROW_BYTES);
            JsonPrinter.print(value, json);
            out.writeBytes(json.array(), 0, json.size());
        } else if (value != null) {
            out.writeString(SchemalessValues.text(value));
        }
        return tag;
    }

    private static Tag tagOf(@Nullable Object value) {
        if (value instanceof Number number) {
            return SchemalessValues.isWhole(number) ? Tag.LONG : Tag.DOUBLE;
        }
        if (value instanceof Map || value instanceof Collection || value instanceof Struct) {
            return Tag.JSON;
        }
        return value == null ? Tag.NULL : value instanceof Boolean ? Tag.BOOLEAN : Tag.STRING;
    }
}
