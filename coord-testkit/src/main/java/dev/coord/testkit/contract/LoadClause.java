package dev.coord.testkit.contract;

import static dev.coord.testkit.contract.Trial.A;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** Writers and a reader that never pause, for the faults that show once in many thousand commits. */
final class LoadClause {
    /** The system property that sets how many commits are made. */
    private static final String COMMITS = "coord.contract.commits";

    private static final int WRITERS = 3;

    private LoadClause() {}

    static Clause of() {
        return new Clause(StoreRule.REVISION, "no revision is issued twice under load", LoadClause::run);
    }

    /** Returns the time to allow for a load that was asked for, beyond the suite's usual patience. */
    static Duration extraTime() {
        return Duration.ofSeconds(Integer.getInteger(COMMITS, 0));
    }

    private static void run(Trial t) throws Exception {
        int commits = Integer.getInteger(COMMITS, t.scale(300, 6));
        AtomicInteger left = new AtomicInteger(commits);
        Set<Long> issued = ConcurrentHashMap.newKeySet();
        Future<?> writing = t.inBackground(() -> t.together(WRITERS, writer -> {
            try {
                while (left.getAndDecrement() > 0) {
                    long revision = t.apply(t.change().put(A, "")).revision();
                    assertThat(issued.add(revision))
                            .as("whether revision %d is new", revision)
                            .isTrue();
                }
                return writer;
            } finally {
                left.set(0);
            }
        }));
        long latest = 0;
        do {
            Snapshot seen = t.store().read(Read.of(A));
            assertThat(seen.revision()).isEqualTo(seen.versionOf(A)).isGreaterThanOrEqualTo(latest);
            latest = seen.revision();
        } while (!writing.isDone());
        writing.get();
        assertThat(t.store().read(Read.NOTHING).revision()).isEqualTo(commits);
    }
}
