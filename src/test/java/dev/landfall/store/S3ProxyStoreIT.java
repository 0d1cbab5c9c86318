package dev.landfall.store;

import dev.landfall.testing.S3Server;

class S3ProxyStoreIT extends StoreContract {
    @Override
    ObjectStore emptyStore() {
        S3Server s3 = S3Server.shared();
        return Stores.open("s3://" + s3.newBucket() + "/lake/", S3Settings.of(s3.settings()));
    }
}
