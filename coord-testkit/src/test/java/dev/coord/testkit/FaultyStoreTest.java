package dev.coord.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Read;
import dev.coord.testkit.FaultyStore.Mishap;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultyStoreTest {
    private final ManualClock clock = new ManualClock();
    private final InMemoryStore real = new InMemoryStore(clock);
    private final FaultyStore store = new FaultyStore(real.connect());
    private final List<Commit> batch =
            List.of(Commit.before(ManualClock.START.plusSeconds(10)).event("e").build());

    @ParameterizedTest
    @CsvSource({"LOSE_REQUEST, 0, 0", "LOSE_REPLY, 1, 1", "ARRIVE_LATE, 0, 1"})
    void unknownOutcomeHidesEachFate(Mishap mishap, long atOnce, long inTheEnd) {
        store.inject(mishap);

        assertThat(store.commit(batch)).singleElement().isInstanceOf(CommitResult.Unknown.class);
        assertThat(revision()).isEqualTo(atOnce);
        store.deliverLate();
        assertThat(revision()).isEqualTo(inTheEnd);
    }

    @Test
    void failureAndPartitionApplyNothingAndPass() {
        store.inject(Mishap.FAIL);
        assertThatThrownBy(() -> store.commit(batch)).isInstanceOf(NotAppliedException.class);
        store.partition();
        assertThatThrownBy(() -> store.commit(batch)).isInstanceOf(NotAppliedException.class);
        assertThatThrownBy(() -> store.read(Read.NOTHING)).isInstanceOf(NotAppliedException.class);
        store.heal();
        store.commit(batch);

        assertThat(revision()).isEqualTo(1);
    }

    @Test
    void pauseBeforeACommitCanOutlastItsWindow() {
        store.beforeNextCommit(() -> clock.advance(Duration.ofSeconds(10)));

        assertThat(store.commit(batch)).containsExactly(new CommitResult.OutsideWindow());
    }

    @Test
    void randomMishapsStrikeSomeBatches() {
        store.injectAtRandom(7, 0.5);
        int answered = 0;
        for (int i = 0; i < 100; i++) {
            try {
                answered += store.commit(batch).get(0) instanceof CommitResult.Applied ? 1 : 0;
            } catch (NotAppliedException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE);
            }
        }

        assertThat(store.injected()).isBetween(30, 70).isEqualTo(100 - answered);
    }

    private long revision() {
        return real.read(Read.NOTHING).revision();
    }
}
