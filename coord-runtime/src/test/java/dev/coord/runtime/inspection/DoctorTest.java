package dev.coord.runtime.inspection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.core.engine.Engine;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.overview.Finding;
import dev.coord.runtime.store.StoreAddress;
import dev.coord.spi.store.Store;
import dev.coord.store.file.FileStore;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
    /** No test can mount one, so the answer about the directory is given. */
    @Test
    void aFileStoreOnANetworkFileSystemIsAWarningThatPointsToPostgresql(@TempDir Path dir) {
        Path shared = dir.resolve("shared");
        try (GitCoord coord = GitCoord.builder(dir).store("file:" + shared).open();
                Store store = FileStore.open(shared)) {
            Doctor doctor = new Doctor(
                    coord.agent("a"),
                    Optional.empty(),
                    new StoreHealth(
                            new Engine(store).session("a"),
                            StoreAddress.of("file:" + shared, "default"),
                            Optional.empty(),
                            Optional.empty(),
                            asked -> Optional.of(asked + " is on NFS.")));

            assertThat(doctor.examine())
                    .filteredOn(finding -> finding.level() == Finding.Level.WARNING)
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.message()).isEqualTo(shared + " is on NFS.");
                        assertThat(finding.remedy()).contains("PostgreSQL");
                    });
        }
    }
}
