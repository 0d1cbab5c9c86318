package dev.landfall.base.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes several bytes of an array at once, lowest first: {@code (long) LONGS.get(bytes, position)}. */
public final class LittleEndian {
    public static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    public static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** The top bit of each of eight bytes. It is clear in ASCII, and in the last byte of a varint. */
    public static final long HIGH_BITS = 0x8080808080808080L;

    private LittleEndian() {}
}
