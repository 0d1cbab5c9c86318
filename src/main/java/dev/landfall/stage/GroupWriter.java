package dev.landfall.stage;

import dev.landfall.format.FileFormat;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.schema.FittedRow;
import dev.landfall.stage.schema.RowFitter;
import dev.landfall.store.RetryingStore;
import dev.landfall.store.Upload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one group to staged files, one file at a time. */
final class GroupWriter implements AutoCloseable {
    /** Batches are sealed to fit one file. This cuts a file only when that estimate was far too low. */
    private static final double SIZE_TOLERANCE = 1.2;

    private static final int CHECK_FOR_STOP_EVERY_ROWS = 1 << 12;

    /**
     * Where a batch's files go.
     *
     * @param path the batch's staging folder
     */
    record Staging(RetryingStore target, StageOptions options, FilePlan plan, Batch batch, String path) {}

    private record OpenFile(Upload upload, FileFormat.Writer writer, StatisticsCollector rows, long startMillis) {}

    private final Staging staging;
    private final FileGroup group;
    private final int firstFileIndex;
    private final RowFitter fitter;
    private final FilePlan.RowLayout layout;
    private final long cutAtBytes;
    private final List<WrittenFile> files = new ArrayList<>();
    private @Nullable OpenFile open;

    /** @param firstFileIndex the number of files that the batch has before this group's */
    GroupWriter(Staging staging, FileGroup group, int firstFileIndex) {
        this.staging = staging;
        this.group = group;
        this.firstFileIndex = firstFileIndex;
        fitter = new RowFitter(group.schema());
        layout = staging.plan().layout(group);
        cutAtBytes = (long) (staging.options().maxFileBytes() * SIZE_TOLERANCE);
    }

    void write(SpooledRow row, long changeMillis) throws IOException {
        OpenFile file = open != null ? open : openFile();
        if (file.rows().count() % CHECK_FOR_STOP_EVERY_ROWS == 0) {
            staging.target().clock().sleep(0);
        }
        FittedRow fitted = fitter.fit(row);
        file.rows().add(row, fitted.ownSchema());
        file.writer().write(layout.layOut(fitted, changeMillis));
        if (file.rows().count() == staging.options().maxFileRows()
                || file.writer().size() >= cutAtBytes) {
            finishFile(file);
        }
    }

    /** Completes the last file, and describes them all. */
    List<WrittenFile> finish() throws IOException {
        if (open != null) {
            finishFile(open);
        }
        return List.copyOf(files);
    }

    private OpenFile openFile() throws IOException {
        long startMillis = staging.target().clock().nowMillis();
        Upload upload =
                staging.target().store().upload(StagedBatch.fileKey(staging.path(), firstFileIndex + files.size()));
        try {
            FileFormat.Writer writer = staging.options().format().open(layout.columns(), upload);
            open = new OpenFile(
                    upload, writer, new StatisticsCollector(staging.batch().kafkaPartitions()), startMillis);
            return open;
        } catch (IOException | RuntimeException e) {
            upload.close();
            throw e;
        }
    }

    private void finishFile(OpenFile file) throws IOException {
        file.writer().finish();
        Upload.Stored stored = file.upload().finish();
        files.add(new WrittenFile(
                group,
                layout.columns(),
                stored,
                file.startMillis(),
                staging.target().clock().nowMillis(),
                file.rows().finish()));
        close();
    }

    /** Discards a file that was not finished. */
    @Override
    public void close() {
        OpenFile file = open;
        open = null;
        if (file != null) {
            file.upload().close();
            file.writer().close();
        }
    }
}
