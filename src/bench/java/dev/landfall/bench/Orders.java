package dev.landfall.bench;

import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.testing.Sandbox;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.UUID;
import org.apache.avro.Schema;

/** Invented orders of about 195 bytes whose values do not flatter dictionaries. The same on every run. */
public final class Orders {
    public static final Schema SCHEMA = new Schema.Parser()
            .parse(Sandbox.unchecked(() -> Files.readString(Path.of("src/bench/resources/orders.avsc"))));

    static final long FIRST_MILLIS = 1_737_448_215_000L;

    private static final String[] STATUSES = {"new", "paid", "packed", "shipped", "returned"};
    private static final String[] COUNTRIES = {"DE", "FR", "GB", "US", "SE", "JP", "BR"};
    private static final String[] CURRENCIES = {"EUR", "USD", "GBP", "JPY"};
    private static final String[] CHANNELS = {"web", "app", "store", "phone"};

    private final SplittableRandom random = new SplittableRandom(1);
    private final String[] cities = words(700, 9);
    private final String[] streets = words(20_000, 8);
    private final String[] words = words(2000, 5);

    private String[] words(int count, int length) {
        String[] result = new String[count];
        Arrays.setAll(
                result, unused -> new String(random.ints(length, 'a', 'z' + 1).toArray(), 0, length));
        return result;
    }

    /** Appends one order as Avro binary. */
    public void write(long id, BinaryWriter out) {
        int customer = random.nextInt(5_000_000);
        out.writeLong(id);
        out.writeLong(customer);
        out.writeString(new UUID(random.nextLong(), random.nextLong()).toString());
        out.writeString(words[customer % words.length] + customer + "@example.com");
        out.writeString("SKU-" + (100_000 + random.nextInt(20_000)));
        out.writeString(any(STATUSES));
        out.writeString(any(COUNTRIES));
        out.writeString(any(CURRENCIES));
        out.writeString(any(CHANNELS));
        out.writeString(any(cities));
        out.writeString(random.nextInt(1, 2000) + " " + any(streets) + " Street");
        out.writeLong(random.nextInt(1, 10));
        out.writeLong(random.nextInt(40));
        out.writeBytes(BigInteger.valueOf(random.nextInt(100_000_000)).toByteArray());
        out.writeDouble(random.nextDouble(30));
        out.writeBoolean(random.nextInt(10) == 0);
        if (isPresent(0.2, out)) {
            out.writeString("SAVE" + random.nextInt(1000));
        }
        if (isPresent(0.4, out)) {
            String[] note = new String[random.nextInt(4, 14)];
            Arrays.setAll(note, unused -> any(words));
            out.writeString(String.join(" ", note));
        }
        long created = FIRST_MILLIS + 10 * id + random.nextInt(10);
        out.writeLong(created);
        if (isPresent(0.6, out)) {
            out.writeLong(created + random.nextInt(400_000_000));
        }
    }

    private boolean isPresent(double share, BinaryWriter out) {
        boolean present = random.nextDouble() < share;
        out.writeLong(present ? 1 : 0);
        return present;
    }

    private String any(String[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Begins a message in the wire format. */
    public static BinaryWriter framed(int schemaId, BinaryWriter out) {
        out.truncate(0);
        out.writeByte(0);
        out.writeLittleEndianInt(Integer.reverseBytes(schemaId));
        return out;
    }
}
