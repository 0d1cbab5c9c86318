package dev.landfall.store;

import dev.landfall.testing.S3Server;
import dev.landfall.testing.SeaweedFs;

class SeaweedFsStoreIT extends StoreContract {
    @Override
    ObjectStore emptyStore() {
        S3Server s3 = SeaweedFs.shared();
        return Stores.open("s3://" + s3.newBucket() + "/lake/", S3Settings.of(s3.settings()));
    }
}
