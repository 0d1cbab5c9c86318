package dev.landfall.store.s3;

import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreContract;
import dev.landfall.store.Stores;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.SeaweedFs;

class SeaweedFsStoreIT extends StoreContract {
    @Override
    protected ObjectStore emptyStore() {
        S3Server s3 = SeaweedFs.shared();
        return Stores.open("s3://" + s3.newBucket() + "/lake/", s3.settings());
    }
}
