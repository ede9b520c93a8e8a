package dev.coord.store.git;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One connection to the remote is accepted, and stays silent for as long as the file {@code hung} exists. */
@Tag("slow")
class HungConnectionTest {
    @TempDir
    Path root;

    private ScratchRepository clone;
    private Path hung;

    @BeforeEach
    void create() {
        clone = ScratchRepository.create(root.resolve("clone"));
        clone.addOrigin(root.resolve("origin.git"));
        hung = root.resolve("hung");
    }

    @AfterEach
    void letGo() throws IOException {
        Files.deleteIfExists(hung);
    }

    @ParameterizedTest
    @ValueSource(strings = {"upload", "receive"})
    void itHoldsUpNoOtherThread(String service) throws Exception {
        hangTheNext(service, "1h");
        try (GitStore store = GitStore.open(clone.path(), "origin")) {
            FutureTask<CommitResult> first = new FutureTask<>(() -> put(store, "first"));
            new Thread(first).start();
            while (!Files.exists(hung)) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
            }

            assertThat(put(store, "second")).isInstanceOf(CommitResult.Applied.class);
            assertThat(store.read(Read.NOTHING).revision()).isOne();
            assertThat(first).isNotDone();

            Files.delete(hung);
            assertThat(first.get()).isInstanceOf(CommitResult.Applied.class);
            assertThat(store.read(Read.NOTHING).revision()).isEqualTo(2);
        }
    }

    @Test
    void aReadIsCutAndTriedAgain() throws IOException {
        hangTheNext("upload", "2s");
        try (GitStore store = GitStore.open(clone.path(), "origin")) {
            assertThat(store.read(Read.NOTHING).revision()).isZero();
        }
    }

    @Test
    void aPushIsCutAndItsOutcomeIsUnknown() throws IOException {
        hangTheNext("receive", "2s");
        try (GitStore store = GitStore.open(clone.path(), "origin")) {
            assertThat(put(store, "first"))
                    .isInstanceOf(CommitResult.Unknown.class)
                    .asString()
                    .contains("no progress");
        }
    }

    private static CommitResult put(Store store, String key) {
        return store.commit(List.of(Commit.before(Instant.now().plusSeconds(3600))
                        .put(new Key(key), "1")
                        .build()))
                .get(0);
    }

    private void hangTheNext(String service, String limit) throws IOException {
        Path script = Files.writeString(root.resolve("serve"), """
                if mkdir '%1$s.once' 2>/dev/null; then
                  touch '%1$s'
                  while [ -e '%1$s' ]; do sleep 0.1; done
                fi
                exec git %2$s-pack "$@"
                """.formatted(hung, service));
        clone.git("config", "remote.origin." + service + "pack", "sh '" + script + "'");
        clone.git("config", "coord.stallTimeout", limit);
    }
}
