package dev.landfall.e2e;

import com.mongodb.bulk.BulkWriteResult;
import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.InsertOneModel;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.Updates;
import com.mongodb.client.model.WriteModel;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bson.Document;
import org.bson.conversions.Bson;
import org.bson.types.Binary;
import org.bson.types.Decimal128;
import org.bson.types.ObjectId;

/**
 * The database {@code shop} in a MongoDB, and seeded random changes to it. Its documents differ as real ones do: fields
 * are missing or null, change their type and order, and new ones come with time.
 */
final class MongoShop {
    static final List<String> COLLECTIONS = List.of("orders", "items", "counters");
    static final int FIRST_DOCUMENTS = 200;

    private static final String[] TEXTS = {"", "plain", "O'Brien, \"Pat\"", "two\r\nlines", "日本語 😀", "NULL", "a\0b"};

    /** @param id the {@code _id} that a number stands for */
    private record Collection(
            MongoCollection<Document> documents,
            IntFunction<Object> id,
            Map<String, Supplier<Object>> fields,
            List<Integer> liveIds) {
        Document withId(int number) {
            return new Document("_id", id.apply(number));
        }
    }

    private final MongoClient client;
    private final Random random;
    private final Map<String, Collection> collections = new HashMap<>();
    private int lastId;

    /** @param prepare a command that readies the collection {@code orders} for Debezium, to be run on each */
    MongoShop(MongoClient client, String prepare, long seed) {
        this.client = client;
        random = new Random(seed);
        Map<String, Supplier<Object>> orders = new LinkedHashMap<>();
        orders.put("customer", this::text);
        orders.put("total", () -> new Decimal128(BigDecimal.valueOf(random.nextLong(), 2)));
        orders.put(
                "placed_at", () -> rarely(null, new Date(random.nextLong(-60_000_000_000_000L, 250_000_000_000_000L))));
        orders.put("paid", random::nextBoolean);
        orders.put("address", () -> rarely(new Document("zip", random.nextInt()), new Document("city", text())));
        orders.put("lines", () -> rarely(List.of(), List.of(line(), line())));
        Map<String, Supplier<Object>> items = new LinkedHashMap<>();
        items.put("id", () -> "SKU-" + random.nextInt(100));
        items.put("weight", this::real);
        items.put("photo", () -> new Binary(text().getBytes(StandardCharsets.UTF_8)));
        items.put("maker", () -> objectId(random.nextInt(100)));
        items.put(
                "sizes",
                () -> Stream.generate(random::nextInt).limit(random.nextInt(3)).toList());
        Map<String, Supplier<Object>> counters = new LinkedHashMap<>();
        counters.put("count", () -> rarely(null, random.nextInt()));
        counters.put("rate", () -> random.nextInt(100));
        counters.put("label", () -> random.nextInt(100));
        create("orders", MongoShop::objectId, orders, prepare);
        create("items", number -> "é \"" + number, items, prepare);
        create("counters", number -> Long.MAX_VALUE - number, counters, prepare);
    }

    private void create(String name, IntFunction<Object> id, Map<String, Supplier<Object>> fields, String prepare) {
        MongoDatabase shop = client.getDatabase("shop");
        shop.createCollection(name);
        shop.runCommand(Document.parse(prepare.replace("orders", name)));
        Collection collection = new Collection(shop.getCollection(name), id, fields, new ArrayList<>());
        collections.put(name, collection);
        collection
                .documents()
                .insertMany(Stream.generate(() -> document(collection, newId(collection)))
                        .limit(FIRST_DOCUMENTS)
                        .toList());
    }

    List<Document> documents(String collection) {
        return collections.get(collection).documents().find().into(new ArrayList<>());
    }

    /** Changes at least so many documents, a few in each request, and gives their number. */
    int change(int count) {
        int changed = 0;
        while (changed < count) {
            Collection collection = collections.get(COLLECTIONS.get(random.nextInt(COLLECTIONS.size())));
            BulkWriteResult done = collection
                    .documents()
                    .bulkWrite(
                            Stream.generate(() -> write(collection)).limit(10).toList());
            changed += done.getInsertedCount() + done.getModifiedCount() + done.getDeletedCount();
            if (random.nextInt(10) == 0) {
                changeId(collection, random.nextInt(collection.liveIds().size()));
                changed += 2;
            }
        }
        return changed;
    }

    private WriteModel<Document> write(Collection collection) {
        List<Integer> live = collection.liveIds();
        int dice = random.nextInt(20);
        int index = random.nextInt(live.size());
        if (dice < 6 || live.size() == 1) {
            return new InsertOneModel<>(document(collection, newId(collection)));
        } else if (dice < 13) {
            return new UpdateOneModel<>(collection.withId(live.get(index)), update(collection));
        } else if (dice < 15) {
            return new ReplaceOneModel<>(collection.withId(live.get(index)), document(collection, live.get(index)));
        }
        return new DeleteOneModel<>(collection.withId(live.remove(index)));
    }

    /** An {@code _id} cannot be updated, so this is a delete and an insert in one transaction. */
    private void changeId(Collection collection, int index) {
        Object id = collection.id().apply(newId(collection));
        Document old = collection.withId(collection.liveIds().remove(index));
        try (ClientSession session = client.startSession()) {
            session.startTransaction();
            Document moved = collection.documents().findOneAndDelete(session, old);
            collection.documents().insertOne(session, moved.append("_id", id));
            session.commitTransaction();
        }
    }

    void addField() {
        collections.get("orders").fields().put("gift-note", this::text);
    }

    /** From now on some integers are longs, some are doubles, and some are text. */
    void widenFields() {
        Map<String, Supplier<Object>> counters = collections.get("counters").fields();
        counters.put("count", () -> rarely(random.nextLong(), random.nextInt()));
        counters.put("rate", () -> rarely(random.nextDouble(), random.nextInt(100)));
        counters.put("label", () -> rarely(text(), random.nextInt(100)));
    }

    private Document document(Collection collection, int number) {
        Document document = collection.withId(number);
        collection.fields().forEach((name, value) -> document.append(name, value.get()));
        if (random.nextInt(10) == 0) {
            document.remove(anyField(collection));
        }
        return document;
    }

    private Bson update(Collection collection) {
        String field = anyField(collection);
        return random.nextInt(20) == 0
                ? Updates.unset(field)
                : Updates.set(field, collection.fields().get(field).get());
    }

    private String anyField(Collection collection) {
        return List.copyOf(collection.fields().keySet())
                .get(random.nextInt(collection.fields().size()));
    }

    /** Often an id that was in use before. */
    private int newId(Collection collection) {
        int earlier = random.nextInt(lastId + 1);
        int number = collection.liveIds().contains(earlier) ? ++lastId : earlier;
        collection.liveIds().add(number);
        return number;
    }

    private static ObjectId objectId(int number) {
        return new ObjectId("678f5b97%016x".formatted(number));
    }

    private Object rarely(Object rare, Object usual) {
        return random.nextInt(8) == 0 ? rare : usual;
    }

    private Document line() {
        return new Document("sku", text()).append("qty", random.nextInt(10));
    }

    private Object real() {
        double[] edges = {Double.NaN, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE, Double.MAX_VALUE};
        return rarely(edges[random.nextInt(edges.length)], random.nextGaussian());
    }

    private String text() {
        return TEXTS[random.nextInt(TEXTS.length)];
    }
}
