package dev.landfall.store.s3;

import dev.landfall.base.Digests;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreException;
import dev.landfall.store.Upload;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.ChecksumAlgorithm;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/**
 * One PUT up to 8 MiB, a multipart upload beyond. It holds one part at a time, until the store has it.
 *
 * <p>The store checks every request's body. Amazon S3 is given the SHA-256 that is computed anyway, or a part's CRC-32.
 * Other stores are given Content-MD5, which all of them know.
 */
final class S3Upload extends Upload {
    private static final ObjectStore.Attributes STAGED = new ObjectStore.Attributes("application/octet-stream", false);
    private static final Duration ABORT_TIMEOUT = Duration.ofSeconds(3);

    private final S3Store store;
    private final String key;
    private final PartBuffer part = new PartBuffer();
    private final MessageDigest sha256 = Digests.sha256();
    private final List<CompletedPart> sent = new ArrayList<>();

    private @Nullable String uploadId;
    private long bytes;
    private boolean ended;

    /** {@code key} includes the store's prefix. */
    S3Upload(S3Store store, String key) {
        this.store = store;
        this.key = key;
    }

    @Override
    public int take(byte[] source, int offset, int length) {
        checkOpen();
        if (part.size() == PartBuffer.CAPACITY) {
            sendPart();
        }
        int taken = part.add(source, offset, length);
        bytes += taken;
        return taken;
    }

    @Override
    public Stored finish() {
        checkOpen();
        byte[] hash = uploadId == null ? putWhole() : complete();
        uploadId = null;
        close();
        return new Stored(bytes, HexFormat.of().formatHex(hash));
    }

    @Override
    public boolean isOpen() {
        return !ended;
    }

    @Override
    public void close() {
        ended = true;
        part.release();
        String unfinished = uploadId;
        uploadId = null;
        if (unfinished != null) {
            try {
                store.abort(key, unfinished, ABORT_TIMEOUT);
            } catch (StoreException e) {
                // It stays listed as unfinished, and the sweep aborts it.
            }
        }
    }

    private void checkOpen() {
        if (ended) {
            throw StoreException.retryable("The upload of " + store.url(key) + " has ended.", null);
        }
    }

    private byte[] putWhole() {
        byte[] hash = part.update(Digests.sha256()).digest();
        PutObjectRequest.Builder request = store.putRequest(key, STAGED);
        if (store.isAmazon()) {
            request.checksumSHA256(base64(hash));
        } else {
            request.contentMD5(partMd5());
        }
        store.call("write", key, s3 -> s3.putObject(request.build(), part.body(STAGED.contentType())));
        return hash;
    }

    private byte[] complete() {
        if (part.size() > 0) {
            sendPart();
        }
        try {
            store.call(
                    "finish the upload of",
                    key,
                    s3 -> s3.completeMultipartUpload(request -> request.bucket(store.bucket())
                            .key(key)
                            .uploadId(uploadId)
                            .multipartUpload(upload -> upload.parts(sent))));
        } catch (StoreException e) {
            // A try whose reply was lost may have finished the upload. No other writer uses the key.
            if (!S3Faults.isUploadLost(e) || !store.existsAtPath(key)) {
                throw endIfLost(e);
            }
        }
        return sha256.digest();
    }

    private StoreException endIfLost(StoreException fault) {
        ended |= S3Faults.isUploadLost(fault);
        return fault;
    }

    private void sendPart() {
        if (uploadId == null) {
            uploadId = startMultipart();
        }
        int number = sent.size() + 1;
        String crc32 = store.isAmazon() ? partCrc32() : null;
        UploadPartRequest request = UploadPartRequest.builder()
                .bucket(store.bucket())
                .key(key)
                .uploadId(uploadId)
                .partNumber(number)
                .checksumCRC32(crc32)
                .contentMD5(store.isAmazon() ? null : partMd5())
                .build();
        RequestBody body = part.body(STAGED.contentType());
        String etag;
        try {
            etag = store.call(
                    "upload a part of", key, s3 -> s3.uploadPart(request, body).eTag());
        } catch (StoreException e) {
            throw endIfLost(e);
        }
        part.update(sha256);
        sent.add(CompletedPart.builder()
                .partNumber(number)
                .eTag(etag)
                .checksumCRC32(crc32)
                .build());
        part.reset();
    }

    private String startMultipart() {
        CreateMultipartUploadRequest request = CreateMultipartUploadRequest.builder()
                .bucket(store.bucket())
                .key(key)
                .contentType(STAGED.contentType())
                .checksumAlgorithm(store.isAmazon() ? ChecksumAlgorithm.CRC32 : null)
                .serverSideEncryption(store.settings().encryption())
                .ssekmsKeyId(store.settings().text(S3Settings.KMS_KEY))
                .build();
        return store.call("start the upload of", key, s3 -> s3.createMultipartUpload(request))
                .uploadId();
    }

    private String partMd5() {
        return base64(part.update(md5()).digest());
    }

    private String partCrc32() {
        CRC32 crc = new CRC32();
        part.forEachBlock((block, length) -> crc.update(block, 0, length));
        return base64(
                ByteBuffer.allocate(Integer.BYTES).putInt((int) crc.getValue()).array());
    }

    static String base64(byte[] hash) {
        return Base64.getEncoder().encodeToString(hash);
    }

    /** A JVM in FIPS mode may lack MD5. */
    static MessageDigest md5() {
        try {
            return MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw StoreException.permanent("This JVM has no MD5. Enable a provider that has it.", e);
        }
    }
}
