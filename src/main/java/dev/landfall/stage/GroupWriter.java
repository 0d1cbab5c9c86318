package dev.landfall.stage;

import dev.landfall.destination.landing.LandingOptions;
import dev.landfall.destination.landing.LandingRowLayout;
import dev.landfall.destination.landing.PublishPlan;
import dev.landfall.format.FileFormat;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.store.RetryingStore;
import dev.landfall.store.Upload;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one group to staged files, and adds each finished file to a list. */
final class GroupWriter implements AutoCloseable {
    /** Batches are sealed to fit one file. This cuts a file only when that estimate was far too low. */
    private static final double SIZE_TOLERANCE = 1.2;

    private static final int CHECK_FOR_STOP_EVERY_ROWS = 1 << 12;

    private record Open(WrittenFile file, Upload upload, FileFormat.Writer writer) {}

    private final RetryingStore target;
    private final LandingOptions options;
    private final Batch batch;
    private final String path;
    private final List<WrittenFile> finished;
    private final long cutAtBytes;
    private @Nullable LandingRowLayout assembler;
    private @Nullable Open open;

    GroupWriter(RetryingStore target, LandingOptions options, Batch batch, String path, List<WrittenFile> finished) {
        this.target = target;
        this.options = options;
        this.batch = batch;
        this.path = path;
        this.finished = finished;
        this.cutAtBytes = (long) (options.maxFileBytes() * SIZE_TOLERANCE);
    }

    void write(FileGroups.Group group, SpooledRow row, long changeMillis) throws IOException {
        if (assembler == null) {
            assembler = new LandingRowLayout(batch, group, options);
        }
        LandingRowLayout rows = assembler;
        Open current = open != null
                ? open
                : openFile(new WrittenFile(group, rows.columns(), target.clock().nowMillis()));
        if (current.file().rows % CHECK_FOR_STOP_EVERY_ROWS == 0) {
            target.clock().sleep(0);
        }
        current.file().add(row, rows.hasFileColumns(row));
        current.writer().write(rows.assemble(row, changeMillis));
        if (current.file().rows == options.maxFileRows() || current.writer().size() >= cutAtBytes) {
            finishFile();
        }
    }

    private Open openFile(WrittenFile file) throws IOException {
        Upload upload = target.store().upload(path + PublishPlan.stagedName(finished.size()));
        try {
            Open opened = new Open(file, upload, options.format().open(file.columns, upload));
            open = opened;
            return opened;
        } catch (IOException | RuntimeException e) {
            upload.close();
            throw e;
        }
    }

    void finishFile() throws IOException {
        Open current = open;
        if (current != null) {
            current.writer().finish();
            current.file().stored = current.upload().finish();
            current.file().endMillis = target.clock().nowMillis();
            finished.add(current.file());
            close();
        }
    }

    /** Discards a file that was not finished. */
    @Override
    public void close() {
        Open current = open;
        open = null;
        if (current != null) {
            current.upload().close();
            current.writer().close();
        }
    }
}
