package dev.landfall.simulation;

import dev.landfall.store.MemoryStore;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreException;
import dev.landfall.store.Upload;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.connect.components.Versioned;

/** The simulation's store: anything may happen before each call, and a call may fail in each way a real one can. */
final class FaultyStore implements ObjectStore {
    private record LateWrite(long dueMillis, Supplier<?> write) {}

    final MemoryStore objects;

    private final Scheduler scheduler;
    private final Luck luck;
    private final Promises promises;

    /** What each write takes while the faults last. A batch can then be busy for longer than a takeover waits. */
    private final int latencyMillis;

    private final Takeovers takeovers;
    private final List<LateWrite> late = new ArrayList<>();

    FaultyStore(Scheduler scheduler, Luck luck, Promises promises) {
        this.scheduler = scheduler;
        this.luck = luck;
        this.promises = promises;
        this.takeovers = new Takeovers(scheduler, luck);
        this.latencyMillis = luck.oneOf(0, 0, 0, 0, 0, 0, 1500);
        this.objects = new MemoryStore(scheduler::now);
    }

    /** Gives whether any write is still on its way. */
    boolean landLateWrites() {
        late.removeIf(
                write -> write.dueMillis() <= scheduler.now() && write.write().get() != null);
        return !late.isEmpty();
    }

    private <T> T reading(Supplier<T> request) {
        scheduler.pause(0);
        if (luck.strikes(Luck.Fault.STORE)) {
            throw StoreException.retryable("503", null);
        }
        return request.get();
    }

    private <T> T writing(Supplier<T> request) {
        scheduler.pause(luck.faults ? latencyMillis : 0);
        if (!luck.strikes(Luck.Fault.STORE)) {
            return request.get();
        }
        switch (luck.note("409 or lost request", "lost reply", "late write", "412 from own retry")) {
            case "lost reply" -> request.get();
            case "late write" -> late.add(new LateWrite(scheduler.now() + luck.oneOf(30, 300, 3000, 15_000), request));
            case "412 from own retry" -> {
                request.get();
                return request.get();
            }
            default -> throw StoreException.retryable("409", null);
        }
        throw StoreException.retryable("timeout", null);
    }

    private void doing(Runnable request) {
        writing(() -> {
            request.run();
            return true;
        });
    }

    @Override
    public String location() {
        return objects.location();
    }

    @Override
    public Versioned read(String key) {
        return reading(() -> objects.read(key));
    }

    @Override
    public InputStream open(String key) {
        return reading(() -> objects.open(key));
    }

    @Override
    public void list(String folder, Consumer<Entry> visitor) {
        reading(() -> folder);
        objects.list(folder, visitor);
    }

    @Override
    public List<String> folders(String folder) {
        return reading(() -> objects.folders(folder));
    }

    @Override
    public Upload upload(String key) {
        takeovers.stages(key);
        return new FaultyUpload(key, luck.chance(0.5));
    }

    private final class FaultyUpload extends Upload {
        private final String key;
        private final Upload upload;
        private final ByteArrayOutputStream content = new ByteArrayOutputStream();

        /** Whether each try is a whole PUT, so that a late one can bring the object back. Otherwise it is in parts. */
        private final boolean whole;

        private Stored stored;
        private boolean sent;

        FaultyUpload(String key, boolean whole) {
            this.key = key;
            this.whole = whole;
            this.upload = objects.upload(key);
        }

        @Override
        public int take(byte[] bytes, int from, int length) {
            if (!whole && luck.strikes(Luck.Fault.STORE)) {
                throw StoreException.retryable("a part failed", null);
            }
            content.write(bytes, from, length);
            return upload.take(bytes, from, length);
        }

        @Override
        public Stored finish() {
            if (stored == null && luck.strikes(Luck.Fault.LOST_UPLOAD)) {
                upload.close();
            }
            takeovers.uploadBegins(key);
            try {
                if (!writing(this::store)) {
                    throw StoreException.retryable("no such upload", null);
                }
            } finally {
                takeovers.uploadEnds(key);
            }
            sent = true;
            return stored;
        }

        private boolean store() {
            if (stored == null && upload.isOpen()) {
                stored = upload.finish();
            } else if (stored != null
                    && whole
                    && objects.createIfAbsent(key, content.toByteArray(), Attributes.STATE)) {
                takeovers.cameBack(key);
            }
            return stored != null;
        }

        @Override
        public boolean isOpen() {
            return !sent && (stored != null || upload.isOpen());
        }

        /** A dead process aborts nothing, and a live one's abort can be lost or be overtaken. */
        @Override
        public void close() {
            if (sent || (!scheduler.isKilled() && luck.oneOf(0, 1) == 0)) {
                upload.close();
            }
        }
    }

    @Override
    public boolean createIfAbsent(String key, byte[] content, Attributes attributes) {
        return writing(() -> {
            boolean created = objects.createIfAbsent(key, content, attributes);
            if (created && !key.startsWith("_landfall/")) {
                try {
                    promises.appeared(key, content);
                } catch (AssertionError broken) {
                    scheduler.fail(broken);
                }
            }
            return created;
        });
    }

    @Override
    public boolean compareAndSwap(String key, String version, byte[] content) {
        return writing(() -> {
            boolean swapped = objects.compareAndSwap(key, version, content);
            if (swapped) {
                takeovers.ledgerWritten(content);
            }
            return swapped;
        });
    }

    /** A copy reads its source at one time and writes its target at another. */
    @Override
    public CopyResult copyIfAbsent(String from, String to, Attributes attributes) {
        takeovers.copies(from);
        Versioned source = read(from);
        if (source == null) {
            return CopyResult.SOURCE_MISSING;
        }
        return createIfAbsent(to, source.content(), attributes) ? CopyResult.COPIED : CopyResult.TARGET_EXISTS;
    }

    @Override
    public void delete(String key) {
        doing(() -> {
            if (objects.read(key) != null) {
                takeovers.deleted(key);
            }
            objects.delete(key);
        });
    }

    @Override
    public void listUnfinishedUploads(String folder, Consumer<Entry> visitor) {
        reading(() -> folder);
        objects.listUnfinishedUploads(folder, visitor);
    }

    @Override
    public void abortUploads(String folder) {
        doing(() -> objects.abortUploads(folder));
    }

    @Override
    public void close() {}
}
