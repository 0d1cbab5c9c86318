package dev.landfall.store.local;

import dev.landfall.store.ObjectStore;
import dev.landfall.store.StoreContract;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** A folder on a file system with no hard links. */
class LinklessStoreTest extends StoreContract {
    @TempDir
    Path root;

    @Override
    protected ObjectStore emptyStore() {
        return new LocalStore(root, (link, existing) -> {
            throw new FileSystemException(link.toString(), existing.toString(), "Operation not permitted");
        });
    }
}
