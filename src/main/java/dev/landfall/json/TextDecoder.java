package dev.landfall.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.base.BadValueException;
import dev.landfall.registry.catalog.CatalogJson;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Reads JSON as editors and shells save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
public final class TextDecoder {
    public static final String BAD_ENCODING = "the text is not UTF-8 or UTF-16; save it as UTF-8";

    private TextDecoder() {}

    /** The reader throws a {@link java.nio.charset.CharacterCodingException} instead of replacing a character. */
    public static Reader reader(InputStream source) throws IOException {
        InputStream in = new BufferedInputStream(source);
        in.mark(4);
        int head = in.read() << 8 | in.read();
        // JSON starts with ASCII, so zeros tell the width. Only then wait for more: the input may be typed.
        int next =
                head == 0 || head == 0xFFFE || head == 0xEFBB || (head & 0xFF) == 0 ? in.read() << 8 | in.read() : -1;
        in.reset();
        Charset charset = StandardCharsets.UTF_8;
        int mark = 0;
        if (head == 0xEFBB && next >> 8 == 0xBF) {
            mark = 3;
        } else if (head == 0) {
            charset = Charset.forName("UTF-32BE");
        } else if (head == 0xFFFE || (head > 0 && (head & 0xFF) == 0)) {
            charset = next == 0 ? Charset.forName("UTF-32LE") : StandardCharsets.UTF_16LE;
            mark = head != 0xFFFE ? 0 : next == 0 ? 4 : 2;
        } else if (head == 0xFEFF || head >> 8 == 0) {
            charset = StandardCharsets.UTF_16BE;
            mark = head == 0xFEFF ? 2 : 0;
        }
        in.skipNBytes(mark);
        return new InputStreamReader(in, charset.newDecoder());
    }

    public static String decode(byte[] content) {
        StringWriter text = new StringWriter();
        try (Reader reader = reader(new ByteArrayInputStream(content))) {
            reader.transferTo(text);
        } catch (IOException e) {
            throw new BadValueException(BAD_ENCODING);
        }
        return text.toString();
    }

    /** Takes a schema out of a registry's reply, {@code {"schema": "..."}}, and leaves any other text as it is. */
    public static String unwrapSchema(String text) {
        String bare = text.startsWith("\uFEFF") ? text.substring(1) : text;
        JsonNode json = CatalogJson.parseOrNull(bare);
        if (json == null || json.has("type") || !json.has("schema")) {
            return bare;
        }
        JsonNode schema = json.get("schema");
        return schema.isTextual() ? schema.textValue() : schema.toString();
    }
}
