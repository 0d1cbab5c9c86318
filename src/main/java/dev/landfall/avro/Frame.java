package dev.landfall.avro;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The prefix of a message: byte 0 and a schema ID, or byte 1 and a GUID. The body that follows is Avro binary, except
 * that a top-level {@code bytes} has no length.
 *
 * @param id meaningless if there is a GUID
 */
public record Frame(int id, @Nullable UUID guid, int length) {
    private static final int ID_LENGTH = 5;
    private static final int GUID_LENGTH = 17;

    /** Null if the bytes do not start with a prefix. */
    public static @Nullable Frame of(byte[] bytes) {
        if (bytes.length >= ID_LENGTH && bytes[0] == 0) {
            return new Frame(ByteBuffer.wrap(bytes).getInt(1), null, ID_LENGTH);
        }
        if (bytes.length >= GUID_LENGTH && bytes[0] == 1) {
            ByteBuffer buffer = ByteBuffer.wrap(bytes);
            return new Frame(0, new UUID(buffer.getLong(1), buffer.getLong(9)), GUID_LENGTH);
        }
        return null;
    }

    /** Starts a message. */
    public static BinaryWriter start(int id, int expectedSize) {
        BinaryWriter out = new BinaryWriter(ID_LENGTH + expectedSize);
        out.reserve(ID_LENGTH);
        ByteBuffer.wrap(out.array()).putInt(1, id);
        return out;
    }

    /** Ends a message to which a value of {@code schema} was written. */
    public static byte[] finish(BinaryWriter out, Schema schema) {
        if (schema.getType() != Schema.Type.BYTES) {
            return out.toByteArray();
        }
        int length =
                new BinaryReader().reset(out.array(), ID_LENGTH, out.size()).readLength();
        byte[] message = Arrays.copyOf(out.array(), ID_LENGTH + length);
        System.arraycopy(out.array(), out.size() - length, message, ID_LENGTH, length);
        return message;
    }

    /** The body that starts at {@code from}, as plain Avro binary. */
    public static BinaryReader body(byte[] message, int from, Schema schema) {
        if (schema.getType() != Schema.Type.BYTES) {
            return new BinaryReader().reset(message, from, message.length);
        }
        BinaryWriter plain = new BinaryWriter(message.length + 10);
        plain.writeBytes(message, from, message.length - from);
        return plain.reader();
    }

    public static void requireEnd(BinaryReader body) {
        if (body.remaining() > 0) {
            throw new BadValueException(body.remaining() + (body.remaining() == 1 ? " byte is" : " bytes are")
                    + " left over after the value");
        }
    }

    /** Names the schema for a message to a person. */
    public String describe() {
        return guid != null ? "schema GUID " + guid : "schema ID " + id;
    }
}
