package dev.landfall.row.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.landfall.base.Limits;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Prints JSON on one line: encoded values by their type, and Java values such as maps and lists. */
public final class JsonPrinter {
    private static final byte[] NULL = "null".getBytes(StandardCharsets.US_ASCII);

    /** A value, within a map or a list, that prints its own JSON. */
    public interface Printable {
        void printTo(BinaryWriter out);
    }

    private JsonPrinter() {}

    public static String text(@Nullable Object value) {
        BinaryWriter json = new BinaryWriter();
        print(value, json);
        return new String(json.array(), 0, json.size(), StandardCharsets.UTF_8);
    }

    /** Prints a value of a record with no schema. */
    public static void print(@Nullable Object value, BinaryWriter out) {
        print(value, out, 0);
    }

    private static void print(@Nullable Object value, BinaryWriter out, int depth) {
        String digits = SchemalessValues.digits(value);
        if (digits != null) {
            ValueText.ascii(digits, out);
        } else if (value == null
                || value instanceof Boolean
                || (value instanceof Number number && SchemalessValues.isWhole(number))) {
            ValueText.ascii(String.valueOf(value), out);
        } else if (value instanceof Number number) {
            String text = NumberOutput.toString(SchemalessValues.toDouble(number), true);
            ValueText.ascii(Double.isFinite(number.doubleValue()) ? text : '"' + text + '"', out);
        } else if (value instanceof Struct struct) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            struct.schema().fields().forEach(field -> fields.put(field.name(), struct.getWithoutDefault(field.name())));
            print(fields, out, depth);
        } else if (value instanceof Map<?, ?> map) {
            int deeper = Limits.deeperValue(depth);
            join('{', map.entrySet(), '}', out, entry -> {
                print(String.valueOf(entry.getKey()), out, deeper);
                out.writeByte(':');
                print(entry.getValue(), out, deeper);
            });
        } else if (value instanceof Collection<?> items) {
            int deeper = Limits.deeperValue(depth);
            join('[', items, ']', out, item -> print(item, out, deeper));
        } else if (value instanceof Printable printable) {
            printable.printTo(out);
        } else {
            // Encoding the text as an Avro string refuses half of a surrogate pair.
            String text = SchemalessValues.text(value);
            BinaryWriter checked = new BinaryWriter(text.length() + 16);
            checked.writeString(text);
            string(checked.reader(), out);
        }
    }

    private static <T> void join(char open, Collection<T> items, char close, BinaryWriter out, Consumer<T> print) {
        out.writeByte(open);
        int start = out.size();
        for (T item : items) {
            if (out.size() > start) {
                out.writeByte(',');
            }
            print.accept(item);
        }
        out.writeByte(close);
    }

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
    static void string(byte[] utf8, int from, int to, BinaryWriter out) {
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
                out.writeSliced(utf8, copied, i - copied);
                ValueText.ascii(escape(c), out);
                copied = i + 1;
            }
        }
        out.writeSliced(utf8, copied, to - copied);
        out.writeByte('"');
    }

    /** Reads an Avro string and writes it as a JSON string. */
    static void string(BinaryReader in, BinaryWriter out) {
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
            case STRING -> JsonPrinter::string;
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

    /** JSON has no NaN or Infinity, so they are quoted. They are told from numbers by ending in a letter. */
    private static Printer numberOrName(Printer text) {
        return (in, out) -> {
            int start = out.size();
            text.print(in, out);
            if (out.array()[out.size() - 1] > '9') {
                byte[] name = Arrays.copyOfRange(out.array(), start, out.size());
                out.truncate(start);
                string(name, 0, name.length, out);
            }
        };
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
                values[i].print(in, out);
                out.drainIfFull();
            }
            out.writeByte('}');
        };
    }

    private static Printer entry(ColumnType keyType, Printer value) {
        Printer key = keyType.kind() == ColumnKind.STRING ? of(keyType) : asString(of(keyType));
        return (in, out) -> {
            key.print(in, out);
            out.writeByte(':');
            value.print(in, out);
        };
    }

    private static Printer asString(Printer json) {
        return (in, out) -> {
            BinaryWriter text = new BinaryWriter(32);
            json.print(in, text);
            if (text.array()[0] == '"') {
                out.writeSliced(text.array(), 0, text.size());
            } else {
                string(text.array(), 0, text.size(), out);
            }
        };
    }

    private static Printer items(char open, Printer item, char close) {
        return (in, out) -> {
            out.writeByte(open);
            boolean first = true;
            for (long count = in.readLong(); count != 0; count = in.readLong()) {
                for (long i = 0; i < count; i++) {
                    if (!first) {
                        out.writeByte(',');
                    }
                    first = false;
                    item.print(in, out);
                    out.drainIfFull();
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
