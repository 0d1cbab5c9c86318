package dev.landfall.stage;

import dev.landfall.store.RetryingStore;
import dev.landfall.store.Upload;
import dev.landfall.table.Field;
import dev.landfall.work.SideBySide;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;

/**
 * The files of one try at staging a batch. They are encoded one at a time and in order, which fixes their numbers and
 * needs one writer's memory. Their uploads finish side by side, while the next files are encoded.
 */
final class StagedFiles implements AutoCloseable {
    /** What an upload holds beside its content. */
    static final long UPLOAD_BYTES = 64 << 10;

    private final RetryingStore target;
    private final String path;
    private final SideBySide finishing;
    private final Map<Integer, WrittenFile> finished = new ConcurrentSkipListMap<>();
    private final Map<List<Field>, List<Field>> sharedColumns = new HashMap<>();
    private int count;

    /** @param path the batch's staging folder */
    StagedFiles(RetryingStore target, String path, SideBySide finishing) {
        this.target = target;
        this.path = path;
        this.finishing = finishing;
    }

    /** Starts the next file. The one before it must have been given to {@link #finish}. */
    Upload open() {
        return target.upload(StagedBatch.fileKey(path, count));
    }

    /** Takes over the upload that was opened last, once all its bytes are written. */
    void finish(Upload upload, long bytes, Function<Upload.Stored, WrittenFile> describe) {
        int index = count++;
        Runnable work = () -> {
            try (upload) {
                finished.put(index, describe.apply(upload.finish()));
            }
        };
        finishing.add(UPLOAD_BYTES + bytes, work, upload::close);
    }

    /** One list for all the files that have these columns. */
    List<Field> shared(List<Field> columns) {
        return sharedColumns.computeIfAbsent(columns, first -> first);
    }

    /** Waits until every file is stored. */
    List<WrittenFile> all() {
        finishing.finish();
        return List.copyOf(finished.values());
    }

    @Override
    public void close() {
        finishing.close();
    }
}
