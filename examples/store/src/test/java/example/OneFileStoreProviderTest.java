package example;

import static dev.coord.testkit.check.OutcomeAssert.assertThatOutcome;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.lease.Lease;
import dev.coord.runtime.GitCoord;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OneFileStoreProviderTest {
    @TempDir
    Path directory;

    private Outcome<Lease> lockIn(String namespace) {
        try (GitCoord coord = GitCoord.builder(directory)
                .store("onefile:state")
                .namespace(namespace)
                .open()) {
            return coord.agent("builder").mutex("deploy").tryLock(Duration.ofHours(1));
        }
    }

    @Test
    void urlLeadsToOneStoreForEachNamespace() {
        assertThatOutcome(lockIn("shop")).isOk();
        assertThatOutcome(lockIn("shop")).isRefused(ErrorCode.HELD);
        assertThatOutcome(lockIn("blog")).isOk();
    }
}
