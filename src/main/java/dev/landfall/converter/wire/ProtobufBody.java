package dev.landfall.converter.wire;

import dev.landfall.base.BadValueException;
import dev.landfall.base.bytes.BinaryReader;

/** Recognises what Confluent's Protobuf serializer puts after the prefix: the path to a message type, then its fields. */
final class ProtobufBody {
    private static final int DEEPEST_PATH = 3;
    private static final int HIGHEST_INDEX = 31;

    private ProtobufBody() {}

    /** True if there are fields, in the rising order in which they are written, and the last ends with the message. */
    static boolean matches(byte[] message, int start) {
        BinaryReader in = new BinaryReader().reset(message, start, message.length);
        try {
            return skipPath(in) && in.remaining() > 0 && skipFields(in);
        } catch (BadValueException cutShort) {
            return false;
        }
    }

    private static boolean skipPath(BinaryReader in) {
        long depth = in.readLong();
        if (depth < 0 || depth > DEEPEST_PATH) {
            return false;
        }
        for (int i = 0; i < depth; i++) {
            long index = in.readLong();
            if (index < 0 || index > HIGHEST_INDEX) {
                return false;
            }
        }
        return true;
    }

    private static boolean skipFields(BinaryReader in) {
        for (long previous = 1; in.remaining() > 0; ) {
            long tag = readUnsigned(in);
            long length = switch ((int) (tag & 7)) {
                case 0 -> {
                    in.readLong();
                    yield 0;
                }
                case 1 -> Long.BYTES;
                case 2 -> readUnsigned(in);
                case 5 -> Integer.BYTES;
                default -> -1;
            };
            if (tag >> 3 < previous || length < 0 || length > in.remaining()) {
                return false;
            }
            in.skip((int) length);
            previous = tag >> 3;
        }
        return true;
    }

    /** Protobuf's varint is Avro's without the zigzag. */
    private static long readUnsigned(BinaryReader in) {
        long signed = in.readLong();
        return (signed << 1) ^ (signed >> 63);
    }
}
