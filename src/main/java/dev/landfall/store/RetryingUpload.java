package dev.landfall.store;

/** Repeats each failed request of an upload, so that a fault costs one part and not the whole object. */
final class RetryingUpload extends Upload {
    private final Upload upload;
    private final Retrier retrier;

    RetryingUpload(Upload upload, Retrier retrier) {
        this.upload = upload;
        this.retrier = retrier;
    }

    @Override
    public int take(byte[] source, int offset, int length) {
        return retrier.getWhile(upload::isOpen, () -> upload.take(source, offset, length));
    }

    @Override
    public Stored finish() {
        return retrier.getWhile(upload::isOpen, upload::finish);
    }

    @Override
    public boolean isOpen() {
        return upload.isOpen();
    }

    @Override
    public void close() {
        upload.close();
    }
}
