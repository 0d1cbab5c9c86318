package dev.landfall.store;

import dev.landfall.base.Digests;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.components.Versioned;

/** A store in memory that passes the store contract. It is deterministic, and as in S3 a version is a content hash. */
public final class MemoryStore implements ObjectStore {
    private record Item(byte[] content, String version, long modifiedMillis) {}

    private final LongSupplier clock;
    private final NavigableMap<String, Item> objects = new TreeMap<>();
    private final List<MemoryUpload> uploads = new ArrayList<>();

    public MemoryStore() {
        this(System::currentTimeMillis);
    }

    public MemoryStore(LongSupplier clockMillis) {
        this.clock = clockMillis;
    }

    @Override
    public String location() {
        return "memory";
    }

    @Override
    public synchronized Versioned read(String key) {
        Item item = objects.get(ObjectKeys.check(key));
        return item == null ? null : new Versioned(item.content().clone(), item.version());
    }

    @Override
    public InputStream open(String key) {
        Versioned object = read(key);
        return object == null ? null : new ByteArrayInputStream(object.content());
    }

    @Override
    public void list(String folder, Consumer<Entry> visitor) {
        below(folder).forEach(visitor);
    }

    @Override
    public List<String> folders(String folder) {
        return below(folder).stream()
                .map(entry -> entry.key().substring(folder.length()))
                .filter(rest -> rest.contains("/"))
                .map(rest -> rest.substring(0, rest.indexOf('/')))
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public synchronized Upload upload(String key) {
        MemoryUpload upload = new MemoryUpload(new Entry(ObjectKeys.check(key), 0, clock.getAsLong()));
        uploads.add(upload);
        return upload;
    }

    @Override
    public boolean createIfAbsent(String key, byte[] content, Attributes attributes) {
        return compareAndSwap(key, null, content);
    }

    @Override
    public synchronized boolean compareAndSwap(String key, String version, byte[] content) {
        Item current = objects.get(ObjectKeys.check(key));
        if (!Objects.equals(version, current == null ? null : current.version())) {
            return false;
        }
        put(key, content.clone());
        return true;
    }

    @Override
    public synchronized CopyResult copyIfAbsent(String from, String to, Attributes attributes) {
        Item source = objects.get(ObjectKeys.check(from));
        if (source == null) {
            return CopyResult.SOURCE_MISSING;
        }
        Item copy = new Item(source.content(), source.version(), clock.getAsLong());
        return objects.putIfAbsent(ObjectKeys.check(to), copy) == null ? CopyResult.COPIED : CopyResult.TARGET_EXISTS;
    }

    @Override
    public synchronized void delete(String key) {
        objects.remove(ObjectKeys.check(key));
    }

    @Override
    public void listUnfinishedUploads(String folder, Consumer<Entry> visitor) {
        List<Entry> entries;
        synchronized (this) {
            entries = uploads.stream().map(upload -> upload.entry).toList();
        }
        entries.stream().filter(entry -> entry.key().startsWith(folder)).forEach(visitor);
    }

    @Override
    public synchronized void abortUploads(String folder) {
        uploads.removeIf(upload -> upload.entry.key().startsWith(folder));
    }

    @Override
    public void close() {}

    private Item put(String key, byte[] content) {
        Item item = new Item(content, Digests.sha256Hex(content), clock.getAsLong());
        objects.put(key, item);
        return item;
    }

    private synchronized List<Entry> below(String folder) {
        return objects.tailMap(ObjectKeys.checkFolder(folder)).entrySet().stream()
                .takeWhile(object -> object.getKey().startsWith(folder))
                .map(object -> new Entry(
                        object.getKey(),
                        object.getValue().content().length,
                        object.getValue().modifiedMillis()))
                .toList();
    }

    private final class MemoryUpload extends Upload {
        private final Entry entry;
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        MemoryUpload(Entry entry) {
            this.entry = entry;
        }

        @Override
        public int take(byte[] source, int offset, int length) {
            bytes.write(source, offset, length);
            return length;
        }

        @Override
        public boolean isOpen() {
            synchronized (MemoryStore.this) {
                return uploads.contains(this);
            }
        }

        @Override
        public Stored finish() {
            synchronized (MemoryStore.this) {
                if (!uploads.remove(this)) {
                    throw StoreException.retryable("The upload of " + entry.key() + " has ended.", null);
                }
                return new Stored(
                        bytes.size(), put(entry.key(), bytes.toByteArray()).version());
            }
        }

        @Override
        public void close() {
            synchronized (MemoryStore.this) {
                uploads.remove(this);
            }
        }
    }
}
