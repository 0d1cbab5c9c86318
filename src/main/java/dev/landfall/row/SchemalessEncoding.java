package dev.landfall.row;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;

/** The encoding of a row with no schema: a count, then a name, a {@link Tag} and a value for each field. */
public final class SchemalessEncoding {

    public enum Tag {
        NULL(ColumnKind.STRING),
        BOOLEAN(ColumnKind.BOOLEAN),
        LONG(ColumnKind.INT64),
        DOUBLE(ColumnKind.DOUBLE),
        /** A number's text, which a double holds exactly. */
        DOUBLE_TEXT(ColumnKind.STRING),
        STRING(ColumnKind.STRING),
        JSON(ColumnKind.JSON);

        private final ColumnType type;

        Tag(ColumnKind encoding) {
            this.type = ColumnType.of(encoding);
        }

        /** How the value is encoded. {@link #NULL} has no value. */
        public ColumnType type() {
            return type;
        }
    }

    private static final Tag[] TAGS = Tag.values();

    private SchemalessEncoding() {}

    public static Tag readTag(BinaryReader in) {
        return TAGS[in.readInt()];
    }

    public static void skipValue(Tag tag, BinaryReader in) {
        if (tag != Tag.NULL) {
            EncodedValues.skip(tag.type(), in);
        }
    }

    /** Writes a value that is not null in the encoding of a column that was widened to hold it. */
    public static void convert(Tag tag, BinaryReader in, ColumnKind column, BinaryWriter out) {
        if (tag.type().kind() == column || tag == Tag.JSON) {
            EncodedValues.copy(tag.type(), in, out);
        } else if (column == ColumnKind.DOUBLE) {
            out.writeDouble(tag == Tag.LONG ? (double) in.readLong() : Double.parseDouble(in.readString()));
        } else {
            BinaryWriter text = new BinaryWriter(32);
            ValueText.of(tag.type()).print(in, text);
            out.writeBytes(text.array(), 0, text.size());
        }
    }
}
