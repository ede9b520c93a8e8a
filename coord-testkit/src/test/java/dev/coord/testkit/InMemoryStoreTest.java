package dev.coord.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.spi.store.Read;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreTraits;
import dev.coord.spi.store.StoredEvent;
import dev.coord.testkit.contract.StoreContract;
import dev.coord.testkit.contract.StoreSite;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

class InMemoryStoreTest extends StoreContract {
    @Override
    protected StoreSite newSite(Path directory, InstantSource clock) {
        // Declared durable, since the data outlives its clients, so that reopening is tested too.
        return new InMemoryStore(clock, StoreTraits.DEFAULT)::connect;
    }

    @Test
    void advancingTheClockEndsAWaitAndAPark() throws Exception {
        ManualClock clock = new ManualClock();
        InMemoryStore store = new InMemoryStore(clock);
        Duration day = Duration.ofDays(1);
        long start = clock.platform().nanoTime();
        Thread parked = clock.platform().start("parked", () -> clock.platform().park(day.toNanos()));

        clock.advance(day);

        store.awaitChange(0, day);
        parked.join();
        assertThat(clock.platform().nanoTime() - start).isGreaterThanOrEqualTo(day.toNanos());
        assertThat(store.read(Read.NOTHING).now()).isEqualTo(ManualClock.START.plus(day));
    }

    @Test
    void imageWithAGapIsRefused() {
        InMemoryStore store = new InMemoryStore();
        List<StoredEvent> events = List.of(new StoredEvent(2, 1, Instant.EPOCH, ""));

        assertThatThrownBy(() -> store.restore(new StoreImage(1, Instant.EPOCH, 0, 2, List.of(), events)))
                .hasMessageContaining("event 2 where event 1 belongs");
        assertThat(store.read(Read.NOTHING).revision()).isZero();
    }
}
