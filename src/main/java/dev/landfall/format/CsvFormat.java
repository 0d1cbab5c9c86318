package dev.landfall.format;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.Printer;
import dev.landfall.row.value.QuotedText;
import dev.landfall.row.value.ValueText;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Delimited text. Text is always quoted and nothing else is, so empty text differs from null. */
public final class CsvFormat extends TextFormat {
    private static final Pattern PLAIN_TITLE = Pattern.compile("\\w[\\w:.-]*");
    private static final String FORMULA_STARTS = "=+-@\t\r\n";

    private final CsvOptions options;
    private final Function<ColumnKind, String> typeNames;
    private final byte[] fieldDelimiter;
    private final byte[] recordDelimiter;
    private final byte[] nullValue;
    private final byte quote;
    private final byte escape;

    /** @param typeNames what the header calls each type, under {@link CsvOptions.Header#NAMES_AND_TYPES} */
    public CsvFormat(CsvOptions options, Function<ColumnKind, String> typeNames, Compression compression) {
        super(".csv", "text/csv; charset=utf-8", 1.4, compression);
        this.options = options;
        this.typeNames = typeNames;
        this.fieldDelimiter = options.fieldDelimiter().getBytes(StandardCharsets.UTF_8);
        this.recordDelimiter = options.recordDelimiter().getBytes(StandardCharsets.UTF_8);
        this.nullValue = options.nullValue().getBytes(StandardCharsets.UTF_8);
        this.quote = (byte) options.quote();
        this.escape = (byte) options.escape();
    }

    @Override
    Printer begin(List<Field> columns, BinaryWriter out) {
        BinaryWriter scratch = BinaryWriter.draining(text -> writeEscaped(text.array(), 0, text.size(), out));
        Printer[] cells = new Printer[columns.size()];
        boolean[] nullable = new boolean[cells.length];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = cell(columns.get(i).type(), scratch);
            nullable[i] = columns.get(i).type().nullable();
            if (options.header() != CsvOptions.Header.NONE) {
                writeTitle(columns.get(i), out);
                out.writeRaw(i + 1 < cells.length ? fieldDelimiter : recordDelimiter);
            }
        }
        return (row, line) -> {
            for (int i = 0; i < cells.length; i++) {
                if (nullable[i] && row.readLong() == 0) {
                    line.writeRaw(nullValue);
                } else {
                    cells[i].print(row, line);
                }
                byte[] delimiter = i + 1 < cells.length ? fieldDelimiter : recordDelimiter;
                if (delimiter.length == 1) {
                    line.writeByte(delimiter[0]);
                } else {
                    line.writeRaw(delimiter);
                }
                line.drainIfFull();
            }
        };
    }

    /** A plain name has no quotes, since some loaders compare the header as text. */
    private void writeTitle(Field column, BinaryWriter out) {
        String title = column.name();
        if (options.header() == CsvOptions.Header.NAMES_AND_TYPES) {
            ColumnType type = column.type();
            title += ":" + typeNames.apply(type.kind())
                    + (type.kind() == ColumnKind.DECIMAL ? "(" + type.size() + "," + type.scale() + ")" : "");
        }
        String special = options.fieldDelimiter() + options.recordDelimiter() + options.quote() + options.escape();
        byte[] utf8 = title.getBytes(StandardCharsets.UTF_8);
        if (PLAIN_TITLE.matcher(title).matches()
                && title.chars().noneMatch(c -> special.indexOf(c) >= 0)
                && !title.equals(options.nullValue())) {
            out.writeRaw(utf8);
        } else {
            writeQuoted(utf8, 0, utf8.length, options.guardFormulas(), out);
        }
    }

    /** @param scratch drains into the line, with escapes */
    private Printer cell(ColumnType type, BinaryWriter scratch) {
        Printer text = ValueText.of(type);
        return switch (type.kind()) {
            case STRING -> this::printString;
            case BYTES, JSON, STRUCT, LIST, MAP, UNION ->
                (in, out) -> {
                    out.writeByte(quote);
                    text.print(in, scratch);
                    scratch.drain();
                    out.writeByte(quote);
                };
            default -> text;
        };
    }

    private void printString(BinaryReader in, BinaryWriter out) {
        int from = in.skip(in.readLength());
        if (options.guardFormulas() || !QuotedText.tryWrite(in.array(), from, in.position(), quote, escape, out)) {
            writeQuoted(in.array(), from, in.position(), options.guardFormulas(), out);
        }
    }

    private void writeQuoted(byte[] text, int from, int to, boolean guard, BinaryWriter out) {
        out.writeByte(quote);
        if (guard && from < to && FORMULA_STARTS.indexOf(text[from]) >= 0) {
            if (quote == '\'' || escape == '\'') {
                out.writeByte(escape);
            }
            out.writeByte('\'');
        }
        writeEscaped(text, from, to, out);
        out.writeByte(quote);
    }

    private void writeEscaped(byte[] text, int from, int to, BinaryWriter out) {
        int copied = from;
        for (int i = from; i < to; i++) {
            if (text[i] == quote || text[i] == escape) {
                out.writeSliced(text, copied, i - copied);
                out.writeByte(escape);
                copied = i;
            }
        }
        out.writeSliced(text, copied, to - copied);
    }

    public CsvOptions options() {
        return options;
    }
}
