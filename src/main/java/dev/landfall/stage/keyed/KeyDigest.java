package dev.landfall.stage.keyed;

import dev.landfall.base.Digests;
import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.List;

/**
 * 96 evenly spread bits that stand for a key. They are the start of its SHA-256: among ten billion keys, the chance that any two
 * share them is below one in a billion. A key that is one integer is only scrambled, which is cheaper and keeps any two apart.
 * An instance holds the last digest that it made. For one thread.
 */
public final class KeyDigest {
    private final List<Field> columns;
    private final boolean oneInteger;
    private final MessageDigest sha256 = Digests.sha256();
    private final BinaryWriter canonical = new BinaryWriter(64);
    private long high;
    private int low;

    public KeyDigest(TableKey key) {
        columns = key.columns();
        oneInteger = columns.size() == 1 && columns.get(0).type().kind() == ColumnKind.INT64;
    }

    /** Reads the values of the key's columns. Equal values give one digest, however their bytes are padded. */
    public void read(BinaryReader key) {
        canonical.truncate(0);
        for (Field column : columns) {
            boolean present = key.readLong() != 0;
            if (present && oneInteger) {
                high = scramble(key.readLong());
                low = (int) high;
                return;
            }
            canonical.writeBoolean(present);
            if (present) {
                copy(column.type(), key);
            }
        }
        sha256.update(canonical.array(), 0, canonical.size());
        ByteBuffer digest = ByteBuffer.wrap(sha256.digest());
        high = digest.getLong();
        low = digest.getInt();
    }

    /** SplitMix64's finalizer. Each step can be undone, so no two numbers give the same result. */
    private static long scramble(long number) {
        long bits = (number ^ (number >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }

    private void copy(ColumnType type, BinaryReader key) {
        switch (type.kind()) {
            case FLOAT -> canonical.writeFloat(key.readFloat());
            case DOUBLE -> canonical.writeDouble(key.readDouble());
            case DECIMAL -> canonical.writeBytes(new BigInteger(key.readBytes()).toByteArray());
            case STRING, BYTES -> {
                int length = key.readLength();
                canonical.writeBytes(key.array(), key.skip(length), length);
            }
            default -> canonical.writeLong(key.readLong());
        }
    }

    public long high() {
        return high;
    }

    public int low() {
        return low;
    }
}
