package dev.landfall.destination.landing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.base.BadValueException;
import dev.landfall.json.TextDecoder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;

/** A .dfm as read, ours or Qlik's. */
public record Dfm(JsonNode json) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int EXTENSIONS_VERSION = 1;

    /** @throws IOException with what is wrong with it */
    public static Dfm parse(byte[] content) throws IOException {
        Dfm dfm;
        try {
            dfm = new Dfm(JSON.readTree(TextDecoder.decode(content)));
        } catch (IOException | BadValueException e) {
            throw new IOException("it is not JSON", e);
        }
        if (dfm.json.at("/fileInfo/name").asText().isEmpty()
                || !dfm.json.at("/fileInfo/recordCount").isIntegralNumber()) {
            throw new IOException("it lacks fileInfo.name, or a whole number as fileInfo.recordCount");
        }
        if (dfm.dataName().contains("/")) {
            throw new IOException("its fileInfo.name is a path");
        }
        if (dfm.extensions().path("formatVersion").asInt() > EXTENSIONS_VERSION) {
            throw new IOException("a newer Landfall wrote it; check it with that release's command");
        }
        return dfm;
    }

    /** The data file lies beside its .dfm. {@code location} is not used, since a landing may have been copied. */
    public String dataName() {
        String extension = json.at("/fileInfo/extension").asText("");
        return json.at("/fileInfo/name").asText() + (extension.isEmpty() ? "" : "." + extension);
    }

    public long recordCount() {
        return json.at("/fileInfo/recordCount").asLong();
    }

    public String format() {
        return json.at("/formatInfo/format").asText();
    }

    /** A CSV option. A control character may be spelled as its escape or in hex. */
    public String option(String name, String otherwise) {
        String value = json.at("/formatInfo/options").path(name).asText("");
        if (value.matches("0[xX](\\p{XDigit}{2})+")) {
            return new String(HexFormat.of().parseHex(value.substring(2)), StandardCharsets.UTF_8);
        }
        return value.isEmpty()
                ? otherwise
                : value.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t");
    }

    public List<JsonNode> columns() {
        return json.at("/dataInfo/columns").valueStream().toList();
    }

    public List<String> columnNames() {
        return columns().stream().map(column -> column.path("name").asText()).toList();
    }

    /** A missing node unless Landfall wrote it with its extensions. */
    public JsonNode extensions() {
        return json.path("landfallInfo");
    }
}
