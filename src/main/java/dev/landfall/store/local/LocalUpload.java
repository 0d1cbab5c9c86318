package dev.landfall.store.local;

import dev.landfall.base.Digests;
import dev.landfall.store.StoreException;
import dev.landfall.store.Upload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Writes a file in the work folder, and moves it to its name when it is whole. */
final class LocalUpload extends Upload {
    private final LocalStore store;
    private final WorkFolder work;
    private final Path target;
    private final Path temp;
    private final FileChannel channel;
    private final MessageDigest sha256 = Digests.sha256();

    /** Writing through this buffer also limits the native buffer that the JDK keeps for each writing thread. */
    private final ByteBuffer buffer = ByteBuffer.allocate(64 * 1024);

    private long bytes;

    LocalUpload(LocalStore store, WorkFolder work, String key, Path target) throws IOException {
        this.store = store;
        this.work = work;
        this.target = target;
        this.temp = work.newUpload(key);
        try {
            this.channel = FileChannel.open(temp, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        } catch (IOException e) {
            work.discard(temp);
            throw e;
        }
    }

    @Override
    public int take(byte[] source, int offset, int length) {
        makeRoom();
        int taken = Math.min(length, buffer.remaining());
        buffer.put(source, offset, taken);
        return taken;
    }

    /** Any fault ends the upload: after a failed write or sync, the file system may have dropped earlier bytes. */
    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public Stored finish() {
        checkOpen();
        try {
            drain();
            channel.force(true);
            channel.close();
            store.move(temp, target);
            DurableFolders.sync(DurableFolders.parent(target));
            return new Stored(bytes, HexFormat.of().formatHex(sha256.digest()));
        } catch (IOException e) {
            throw LocalFaults.translate("write", target, e);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // The file is discarded, so what it failed to write does not matter.
        }
        work.discard(temp);
    }

    private void makeRoom() {
        checkOpen();
        if (!buffer.hasRemaining()) {
            try {
                drain();
            } catch (IOException e) {
                close();
                throw LocalFaults.translate("write", target, e);
            }
        }
    }

    private void checkOpen() {
        if (!isOpen()) {
            throw StoreException.retryable("The upload of " + target + " has ended.", null);
        }
    }

    private void drain() throws IOException {
        sha256.update(buffer.array(), 0, buffer.position());
        bytes += buffer.position();
        buffer.flip();
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
        buffer.clear();
    }
}
