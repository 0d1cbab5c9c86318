package dev.landfall.cli.verify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.landfall.destination.landing.Dfm;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;

/** Counts the objects of a JSON file, and checks their keys. */
final class JsonScan {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(10_000)
                    .maxNumberLength(1 << 20)
                    .maxNameLength(64 << 20)
                    .build())
            .build();

    private JsonScan() {}

    static FileCheck.ScanResult run(InputStream in, Dfm dfm) throws IOException {
        Set<String> columns = new HashSet<>(dfm.columnNames());
        // Landfall writes nulls. Another writer may leave them out.
        boolean complete = dfm.hasExtensions();
        String wrongColumns = null;
        long rows = 0;
        try (JsonParser parser = JSON.createParser(in)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_OBJECT) {
                    throw new IOException("row " + (rows + 1) + " is no object");
                }
                int known = 0;
                boolean unknown = false;
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    unknown |= !columns.contains(name);
                    known++;
                    parser.nextToken();
                    parser.skipChildren();
                }
                rows++;
                if (wrongColumns == null && (unknown || (complete && known != columns.size()))) {
                    wrongColumns = "row " + rows + (unknown ? " has a key that is no column" : " lacks a column");
                }
            }
        } catch (JsonProcessingException e) {
            // Jackson's own message quotes the data.
            throw new IOException("row " + (rows + 1) + " is malformed", e);
        }
        return new FileCheck.ScanResult(rows, wrongColumns);
    }
}
