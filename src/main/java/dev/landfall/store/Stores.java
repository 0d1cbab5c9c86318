package dev.landfall.store;

import dev.landfall.store.local.LocalStore;
import dev.landfall.store.s3.S3Settings;
import dev.landfall.store.s3.S3Store;

/** Opens the store that a URL names: {@code s3://bucket/prefix}, {@code file:///dir} or an absolute path. */
public final class Stores {
    private Stores() {}

    /**
     * Does no I/O and creates nothing. A missing folder reads as empty, and the first write creates it.
     *
     * @throws IllegalArgumentException as {@link #checkUrl} does
     */
    public static ObjectStore open(String url, S3Settings settings) {
        StoreUrl parsed = StoreUrl.parse(url);
        if (parsed instanceof StoreUrl.Bucket bucket) {
            return new S3Store(bucket, settings);
        }
        return new LocalStore(((StoreUrl.Folder) parsed).path());
    }

    /** Throws an {@link IllegalArgumentException} that gives the cause and the fix, unless the URL names a store. */
    public static void checkUrl(String url) {
        StoreUrl.parse(url);
    }

    public static boolean isS3(String url) {
        return StoreUrl.isS3(url);
    }

    /**
     * Throws a {@link StoreException} if a bucket cannot be listed or a folder cannot be written. Takes seconds at most
     * and writes nothing.
     */
    public static void checkAccess(ObjectStore store) {
        if (store instanceof S3Store s3) {
            s3.checkAccess();
        } else if (store instanceof LocalStore local) {
            local.checkAccess();
        } else {
            store.folders("");
        }
    }
}
