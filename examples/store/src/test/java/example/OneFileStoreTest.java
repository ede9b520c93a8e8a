package example;

import dev.coord.testkit.contract.StoreContract;
import dev.coord.testkit.contract.StoreSite;
import java.nio.file.Path;
import java.time.InstantSource;

class OneFileStoreTest extends StoreContract {
    @Override
    protected StoreSite newSite(Path directory, InstantSource clock) {
        return () -> new OneFileStore(directory.resolve("store"), clock);
    }
}
