package dev.landfall.store;

class MemoryStoreTest extends StoreContract {
    @Override
    ObjectStore emptyStore() {
        return new MemoryStore();
    }
}
