package dev.coord.store.file;

import dev.coord.testkit.contract.StoreContract;
import dev.coord.testkit.contract.StoreSite;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;

class FileStoreContractTest extends StoreContract {
    @Override
    protected StoreSite newSite(Path directory, InstantSource clock) {
        return () -> FileStore.open(directory, clock, Duration.ofMinutes(1));
    }
}
