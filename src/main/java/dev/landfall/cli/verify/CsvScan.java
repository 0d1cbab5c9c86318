package dev.landfall.cli.verify;

import static dev.landfall.base.Plurals.count;

import dev.landfall.destination.landing.Dfm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows and fields of delimited text, keeping only the first row's fields. CSV libraries would not do,
 * because the sink allows any bytes as the row delimiter.
 */
final class CsvScan {
    private static final int MAX_TITLE_BYTES = 1 << 16;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
    private static final byte[] CRLF = {'\r', '\n'};

    private final InputStream in;
    private final Dfm dfm;
    private final byte[] fieldDelimiter;
    private final byte[] recordDelimiter;
    private final byte[] quote;
    private final byte[] escape;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;

    /** The field being read, while that is in the first row. */
    private @Nullable ByteArrayOutputStream title = new ByteArrayOutputStream();

    CsvScan(InputStream in, Dfm dfm) {
        this.in = in;
        this.dfm = dfm;
        Dfm.DfmDelimiters delimiters = dfm.delimiters();
        fieldDelimiter = delimiters.field().getBytes(StandardCharsets.UTF_8);
        recordDelimiter = delimiters.record().getBytes(StandardCharsets.UTF_8);
        quote = delimiters.quote().getBytes(StandardCharsets.UTF_8);
        escape = delimiters.escape().getBytes(StandardCharsets.UTF_8);
    }

    /** A .dfm does not say whether there is a header, so a first row of mostly the column names is taken for one. */
    FileCheck.ScanResult run() throws IOException {
        take(BYTE_ORDER_MARK);
        List<String> names = dfm.columnNames();
        List<String> firstRow = new ArrayList<>();
        String wrongColumns = null;
        long rows = 0;
        while (has(1)) {
            int fields = readRow(firstRow, names.size());
            title = null;
            rows++;
            if (fields != names.size() && wrongColumns == null) {
                wrongColumns = "row " + rows + " has " + count(fields, "field") + ", not " + names.size();
            }
        }
        int matching = 0;
        int differing = -1;
        for (int i = Math.min(names.size(), firstRow.size()) - 1; i >= 0; i--) {
            String found = firstRow.get(i).replaceFirst("^'", "");
            String name = names.get(i).replaceFirst("^'", "");
            boolean same = found.equals(name) || found.startsWith(name + ":");
            matching += same ? 1 : 0;
            differing = same ? differing : i;
        }
        boolean oneRowMore = rows == dfm.recordCount() + 1;
        boolean header = 2 * matching > names.size() || (oneRowMore && (matching > 0 || names.isEmpty()));
        if (header && differing >= 0 && wrongColumns == null) {
            wrongColumns = "column " + (differing + 1) + " of the header is not " + names.get(differing);
        }
        return new FileCheck.ScanResult(header ? rows - 1 : rows, wrongColumns);
    }

    private int readRow(List<String> titles, int titlesWanted) throws IOException {
        int fields = 0;
        boolean more = true;
        while (more) {
            if (take(quote)) {
                readQuoted();
            }
            more = readToDelimiter();
            if (title != null && fields < titlesWanted) {
                titles.add(title.toString(StandardCharsets.UTF_8));
                title.reset();
            }
            fields++;
        }
        return fields;
    }

    private void readQuoted() throws IOException {
        boolean doubling = Arrays.equals(quote, escape);
        while (has(1)) {
            if (take(quote)) {
                if (!doubling || !at(quote)) {
                    return;
                }
            } else if (take(escape) && !has(1)) {
                break;
            }
            keep();
        }
        throw new IOException("it ends within quotes");
    }

    /** False if the row has ended. */
    private boolean readToDelimiter() throws IOException {
        boolean newline = recordDelimiter.length == 1 && recordDelimiter[0] == '\n';
        while (has(1) && !take(recordDelimiter)) {
            if (take(fieldDelimiter)) {
                return true;
            }
            if (newline && take(CRLF)) {
                break;
            }
            keep();
        }
        return false;
    }

    private void keep() {
        if (title != null && title.size() < MAX_TITLE_BYTES) {
            title.write(buffer[position]);
        }
        position++;
    }

    private boolean take(byte[] expected) throws IOException {
        boolean found = at(expected);
        position += found ? expected.length : 0;
        return found;
    }

    private boolean at(byte[] expected) throws IOException {
        return has(expected.length)
                && buffer[position] == expected[0]
                && Arrays.equals(buffer, position, position + expected.length, expected, 0, expected.length);
    }

    private boolean has(int count) throws IOException {
        if (limit - position < count) {
            System.arraycopy(buffer, position, buffer, 0, limit - position);
            limit -= position;
            position = 0;
            limit += in.readNBytes(buffer, limit, buffer.length - limit);
        }
        return limit - position >= count;
    }
}
