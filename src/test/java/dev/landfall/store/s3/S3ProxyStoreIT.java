package dev.landfall.store.s3;

import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreContract;
import dev.landfall.store.Stores;
import dev.landfall.testing.S3Server;

class S3ProxyStoreIT extends StoreContract {
    @Override
    protected ObjectStore emptyStore() {
        S3Server s3 = S3Server.shared();
        return Stores.open("s3://" + s3.newBucket() + "/lake/", s3.settings());
    }
}
