package dev.landfall.json;

import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import dev.landfall.base.BadValueException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Reads JSON as editors and shells save it: UTF-8, UTF-16 or UTF-32, with or without a byte order mark. */
public final class TextDecoder {
    public static final String BAD_ENCODING = "the text is not UTF-8 or UTF-16; save it as UTF-8";

    private static final int HEAD_BYTES = 4;

    private TextDecoder() {}

    /** The reader throws a {@link java.nio.charset.CharacterCodingException} instead of replacing a character. */
    public static Reader reader(InputStream source) throws IOException {
        InputStream in = new BufferedInputStream(source);
        in.mark(HEAD_BYTES);
        // Two ASCII bytes mean UTF-8. Waiting for more would hold back a short line that someone has typed.
        byte[] start = in.readNBytes(2);
        in.reset();
        byte[] head = in.readNBytes(start.length == 2 && start[0] > 0 && start[1] > 0 ? 2 : HEAD_BYTES);
        in.reset();
        Charset charset = charsetOf(head);
        byte[] mark = "\uFEFF".getBytes(charset);
        in.skipNBytes(Arrays.equals(mark, Arrays.copyOf(head, mark.length)) ? mark.length : 0);
        return new InputStreamReader(in, charset.newDecoder());
    }

    /** Jackson only detects here, since its own decoders let some malformed text through. */
    private static Charset charsetOf(byte[] head) throws IOException {
        IOContext context = new IOContext(null, null, null, new BufferRecycler(), ContentReference.unknown(), false);
        return Charset.forName(new ByteSourceJsonBootstrapper(context, head, 0, head.length)
                .detectEncoding()
                .getJavaName());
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
}
