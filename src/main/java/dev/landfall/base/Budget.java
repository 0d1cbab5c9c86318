package dev.landfall.base;

/**
 * What converting one message may cost, in estimated bytes of heap. A few bytes of Avro can stand for any number of
 * nulls or empty records, so the bytes read are no bound on the work.
 */
public final class Budget {
    private static final long BASE = 16 << 20;
    private static final long PER_MESSAGE_BYTE = 32;

    private long left;

    public Budget(long messageBytes) {
        left = BASE + PER_MESSAGE_BYTE * messageBytes;
    }

    public void spend(long bytes) {
        left -= bytes;
        if (left < 0) {
            throw new BadValueException("the message expands to more than 16 MiB plus 32 times its own size");
        }
    }

    public void spend(long count, int bytesEach) {
        spend(Math.min(count, Integer.MAX_VALUE) * bytesEach);
    }

    /** Tells the searches further up that no other choice can save this message. */
    public void abandon() {
        left = -1;
    }

    public boolean isSpent() {
        return left < 0;
    }
}
