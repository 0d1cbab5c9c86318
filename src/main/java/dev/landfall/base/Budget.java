package dev.landfall.base;

import java.util.function.LongFunction;

/**
 * A limit on the work that one message may cause. A few bytes of Avro can stand for any number of nulls or empty
 * records, so the bytes read are no bound on it. The unit is the owner's: bytes of heap, or items of arrays and maps.
 */
public final class Budget {
    private static final long BASE_HEAP_BYTES = 16 << 20;
    private static final long HEAP_BYTES_PER_MESSAGE_BYTE = 32;
    private static final long MAX_ITEMS_WITHOUT_BYTES = 1_000_000;

    private final LongFunction<String> refusal;
    private long left;

    /** @param refusal gives the error's text, from the amount that went over the limit */
    public Budget(long limit, LongFunction<String> refusal) {
        this.left = limit;
        this.refusal = refusal;
    }

    /** The estimated bytes of heap that converting a message may take. */
    public static Budget ofHeap(long messageBytes) {
        long forItsSize = BASE_HEAP_BYTES + HEAP_BYTES_PER_MESSAGE_BYTE * messageBytes;
        // The message's text and bytes are not counted as they are read, and Java may need two bytes for each.
        long inThisHeap = Limits.RECORD_HEAP_BYTES - 2 * messageBytes;
        return forItsSize <= inThisHeap
                ? new Budget(forItsSize, amount -> "the message expands to more than 16 MiB plus 32 times its own size")
                : new Budget(
                        inThisHeap,
                        amount -> "the message expands to more than " + (Limits.RECORD_HEAP_BYTES >> 20)
                                + " MiB, which is " + Limits.tooMuchForHeap());
    }

    /** The items that a message may hold: one for each byte, and a million that take no bytes, such as nulls. */
    public static long itemLimit(int messageBytes) {
        return messageBytes + MAX_ITEMS_WITHOUT_BYTES;
    }

    /** Starts again, for the next message. */
    public void reset(long limit) {
        left = limit;
    }

    /** @throws BadValueException once the limit is passed */
    public void spend(long amount) {
        left -= amount;
        if (left < 0) {
            throw new BadValueException(refusal.apply(amount));
        }
    }

    public void spend(long count, int amountEach) {
        spend(Math.min(count, Integer.MAX_VALUE) * amountEach);
    }

    /** Spends all that is left, so that enclosing unions stop trying their other branches. */
    public void abandon() {
        left = -1;
    }

    public boolean isSpent() {
        return left < 0;
    }
}
