package dev.landfall.simulation;

import dev.landfall.store.MemoryStore;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreException;
import dev.landfall.store.Upload;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The simulation's store: anything may happen before each call, and a call may fail in each way a real one can. */
final class FaultyStore implements ObjectStore {
    private record LateWrite(long dueMillis, Supplier<?> write) {}

    final MemoryStore objects;

    private final Scheduler scheduler;
    private final Luck luck;
    private final Promises promises;
    private final List<LateWrite> late = new ArrayList<>();

    FaultyStore(Scheduler scheduler, Luck luck, Promises promises) {
        this.scheduler = scheduler;
        this.luck = luck;
        this.promises = promises;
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
        scheduler.pause(0);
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
        Upload upload = objects.upload(key);
        return new Upload() {
            private Stored stored;
            private boolean sent;

            @Override
            public void write(int value) throws IOException {
                upload.write(value);
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                upload.write(bytes, from, length);
            }

            @Override
            public Stored finish() {
                boolean finished = writing(() -> {
                    try {
                        stored = stored == null ? upload.finish() : stored;
                    } catch (StoreException aborted) {
                        return false;
                    }
                    return true;
                });
                if (!finished) {
                    throw StoreException.retryable("no such upload", null);
                }
                sent = true;
                return stored;
            }

            /** A dead process aborts nothing, and a live one's abort can be lost or be overtaken. */
            @Override
            public void close() {
                if (sent || (!scheduler.isKilled() && luck.oneOf(0, 1) == 0)) {
                    upload.close();
                }
            }
        };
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
        return writing(() -> objects.compareAndSwap(key, version, content));
    }

    /** A copy reads its source at one time and writes its target at another. */
    @Override
    public CopyResult copyIfAbsent(String from, String to, Attributes attributes) {
        Versioned source = read(from);
        if (source == null) {
            return CopyResult.SOURCE_MISSING;
        }
        return createIfAbsent(to, source.content(), attributes) ? CopyResult.COPIED : CopyResult.TARGET_EXISTS;
    }

    @Override
    public void delete(String key) {
        doing(() -> objects.delete(key));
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
