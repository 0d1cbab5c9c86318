package dev.landfall.store.s3;

import dev.landfall.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** An object's body. A broken connection is a retryable {@link StoreException}, and closing early fetches no more. */
final class S3Download extends InputStream {
    private final ResponseInputStream<GetObjectResponse> body;
    private final String url;
    private boolean atEnd;

    S3Download(ResponseInputStream<GetObjectResponse> body, String url) {
        this.body = body;
        this.url = url;
    }

    String etag() {
        return body.response().eTag();
    }

    @Override
    public int read() {
        byte[] single = new byte[1];
        return read(single, 0, 1) < 0 ? -1 : single[0] & 0xff;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        try {
            int count = body.read(target, offset, length);
            atEnd |= count < 0;
            return count;
        } catch (IOException e) {
            throw StoreException.retryable("Cannot read " + url + ": " + e.getMessage(), e);
        } catch (SdkException e) {
            throw S3Faults.translate("read " + url, e);
        }
    }

    @Override
    public void close() {
        if (!atEnd) {
            body.abort();
        }
        try {
            body.close();
        } catch (IOException | SdkException e) {
            // Nothing more is wanted from this connection.
        }
    }
}
