package dev.landfall.row.value;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Prints values as JSON on one line. */
public final class JsonPrinter {
    private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);

    /** The commonest printer. The loop over fields tests for it, which saves a call through the interface. */
    private static final Printer STRING = JsonPrinter::string;

    private JsonPrinter() {}

    public static Printer of(ColumnType type) {
        Printer present = present(type);
        if (!type.nullable()) {
            return present;
        }
        return (in, out) -> {
            if (in.readLong() == 0) {
                out.writeRaw(NULL);
            } else {
                present.print(in, out);
            }
        };
    }

    /** Writes UTF-8 as a JSON string. */
    public static void string(byte[] utf8, int from, int to, BinaryWriter out) {
        if (!QuotedText.tryWrite(utf8, from, to, (byte) '"', (byte) '\\', out)) {
            escapedString(utf8, from, to, out);
        }
    }

    private static void escapedString(byte[] utf8, int from, int to, BinaryWriter out) {
        out.writeByte('"');
        int copied = from;
        for (int i = from; i < to; i++) {
            int c = utf8[i] & 0xff;
            if (c < ' ' || c == '"' || c == '\\') {
                out.writeRaw(utf8, copied, i - copied);
                ValueText.ascii(escape(c), out);
                copied = i + 1;
            }
        }
        out.writeRaw(utf8, copied, to - copied);
        out.writeByte('"');
    }

    /** Reads an Avro string and writes it as a JSON string. */
    public static void string(BinaryReader in, BinaryWriter out) {
        int from = in.skip(in.readLength());
        string(in.array(), from, in.position(), out);
    }

    private static String escape(int c) {
        return switch (c) {
            case '"' -> "\\\"";
            case '\\' -> "\\\\";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> (c < 16 ? "\\u000" : "\\u00") + Integer.toHexString(c);
        };
    }

    private static Printer present(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN, INT8, INT16, INT32, INT64, DECIMAL, JSON -> ValueText.of(type);
            case FLOAT, DOUBLE -> numberOrName(ValueText.of(type));
            case STRING -> STRING;
            case STRUCT -> object(type.parts());
            case LIST -> items('[', of(type.part(0)), ']');
            case MAP -> items('{', entry(type.part(0), of(type.part(1))), '}');
            case UNION -> union(type);
            default -> quoted(ValueText.of(type));
        };
    }

    private static Printer quoted(Printer text) {
        return (in, out) -> {
            out.writeByte('"');
            text.print(in, out);
            out.writeByte('"');
        };
    }

    /** JSON has no number for NaN or an infinity, the only texts that end in a letter. */
    private static Printer numberOrName(Printer text) {
        return (in, out) -> {
            int start = out.size();
            text.print(in, out);
            if (out.array()[out.size() - 1] > '9') {
                quoteFrom(start, out);
            }
        };
    }

    private static void quoteFrom(int start, BinaryWriter out) {
        byte[] text = Arrays.copyOfRange(out.array(), start, out.size());
        out.truncate(start);
        string(text, 0, text.length, out);
    }

    private static Printer object(List<Field> fields) {
        BinaryWriter[] labels = new BinaryWriter[fields.size()];
        Printer[] values = new Printer[fields.size()];
        for (int i = 0; i < values.length; i++) {
            BinaryWriter label = new BinaryWriter(32);
            if (i > 0) {
                label.writeByte(',');
            }
            byte[] name = fields.get(i).name().getBytes(StandardCharsets.UTF_8);
            string(name, 0, name.length, label);
            label.writeByte(':');
            labels[i] = label;
            values[i] = of(fields.get(i).type());
        }
        return (in, out) -> {
            out.writeByte('{');
            for (int i = 0; i < values.length; i++) {
                out.writeRaw(labels[i].array(), 0, labels[i].size());
                if (values[i] == STRING) {
                    string(in, out);
                } else {
                    values[i].print(in, out);
                }
            }
            out.writeByte('}');
        };
    }

    private static Printer entry(ColumnType keyType, Printer value) {
        Printer key = of(keyType);
        return (in, out) -> {
            int start = out.size();
            key.print(in, out);
            if (out.array()[start] != '"') {
                quoteFrom(start, out);
            }
            out.writeByte(':');
            value.print(in, out);
        };
    }

    private static Printer items(char open, Printer item, char close) {
        return (in, out) -> {
            out.writeByte(open);
            int start = out.size();
            for (long count = in.readLong(); count != 0; count = in.readLong()) {
                for (long i = 0; i < count; i++) {
                    if (out.size() > start) {
                        out.writeByte(',');
                    }
                    item.print(in, out);
                }
            }
            out.writeByte(close);
        };
    }

    /** A positional union is its branch's value. A named one is an object with that branch as its one key. */
    private static Printer union(ColumnType union) {
        Printer[] printers = union.parts().stream()
                .map(branch -> union.isPositionalUnion() ? of(branch.type()) : object(List.of(branch)))
                .toArray(Printer[]::new);
        return (in, out) -> printers[in.readInt()].print(in, out);
    }
}
