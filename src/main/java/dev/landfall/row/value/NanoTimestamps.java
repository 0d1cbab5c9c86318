package dev.landfall.row.value;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import java.time.Instant;

/**
 * The encoding of a timestamp with nine digits. A long of nanoseconds reaches only from 1677 to 2262. Any other instant
 * is a marker, then its seconds and its nanoseconds; only text formats can hold those.
 */
public final class NanoTimestamps {
    private static final long MARKER = Long.MIN_VALUE;
    private static final Instant FIRST = Instant.ofEpochSecond(Long.MIN_VALUE / ValueText.NANOS_PER_SECOND);
    private static final Instant LAST = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

    private NanoTimestamps() {}

    public static boolean fitsLong(Instant instant) {
        return !instant.isBefore(FIRST) && !instant.isAfter(LAST);
    }

    public static void write(Instant instant, BinaryWriter out) {
        if (fitsLong(instant)) {
            out.writeLong(instant.getEpochSecond() * ValueText.NANOS_PER_SECOND + instant.getNano());
        } else {
            out.writeLong(MARKER);
            out.writeLong(instant.getEpochSecond());
            out.writeLong(instant.getNano());
        }
    }

    public static Instant read(BinaryReader in) {
        long nanos = in.readLong();
        return nanos == MARKER ? Instant.ofEpochSecond(in.readLong(), in.readLong()) : Instant.EPOCH.plusNanos(nanos);
    }

    static void print(BinaryReader in, BinaryWriter out) {
        Instant instant = read(in);
        long secondOfDay = Math.floorMod(instant.getEpochSecond(), ValueText.SECONDS_PER_DAY);
        ValueText.date(Math.floorDiv(instant.getEpochSecond(), ValueText.SECONDS_PER_DAY), out);
        out.writeByte(' ');
        ValueText.time(
                secondOfDay * ValueText.NANOS_PER_SECOND + instant.getNano(), ValueText.NANOS_PER_SECOND, 9, out);
    }
}
