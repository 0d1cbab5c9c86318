package dev.landfall.testing;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Finds where HTTP/1.1 messages end, for a proxy that passes them on. */
final class HttpWire {
    private HttpWire() {}

    /** The headers up to the empty line. Their names ignore case. */
    static Map<String, String> readHeaders(InputStream in) throws IOException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
            String[] header = line.split(":", 2);
            headers.merge(header[0], header[1].strip(), (first, second) -> first + "," + second);
        }
        return headers;
    }

    static byte[] readBody(InputStream in, Map<String, String> headers) throws IOException {
        byte[] body = new byte[Integer.parseInt(headers.getOrDefault("Content-Length", "0"))];
        if (in.readNBytes(body, 0, body.length) < body.length) {
            throw new EOFException();
        }
        return body;
    }

    /** One whole reply, from a connection that stays open. */
    static byte[] readReply(InputStream in, String method) throws IOException {
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        reply.writeBytes(line(readLine(in)));
        Map<String, String> headers = readHeaders(in);
        headers.forEach((name, value) -> reply.writeBytes(line(name + ": " + value)));
        reply.writeBytes(line(""));
        if (method.equals("HEAD")) {
            return reply.toByteArray();
        }
        reply.writeBytes(readBody(in, headers));
        for (boolean more = headers.containsKey("Transfer-Encoding"); more; ) {
            String size = readLine(in);
            int length = Integer.parseInt(size, 16);
            reply.writeBytes(line(size));
            reply.writeBytes(in.readNBytes(length + "\r\n".length()));
            more = length > 0;
        }
        return reply.toByteArray();
    }

    static String readLine(InputStream in) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new EOFException();
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }

    static byte[] line(String text) {
        return (text + "\r\n").getBytes(StandardCharsets.ISO_8859_1);
    }

    static byte[] headOf(byte[] reply) {
        return Arrays.copyOf(reply, new String(reply, StandardCharsets.ISO_8859_1).indexOf("\r\n\r\n") + 4);
    }
}
