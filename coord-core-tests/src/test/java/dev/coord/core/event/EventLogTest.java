package dev.coord.core.event;

import static dev.coord.core.Fleet.AMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.core.Fleet;
import dev.coord.event.Event;
import dev.coord.event.EventLog;
import dev.coord.event.EventQuery;
import dev.coord.event.Subscription;
import dev.coord.testkit.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EventLogTest {
    @AutoClose
    final Fleet fleet = new Fleet();

    final EventLog log = fleet.agent("alice").events();

    @Test
    void anAppendedEventComesBackAsItIsRead() {
        fleet.agent("bob").events().append("Other", Map.of());
        Event event = log.append("Deployed", Map.of("token", -1, "hosts", List.of("a"), "ratio", 0.5));

        assertThat(event)
                .isEqualTo(new Event(
                        2,
                        ManualClock.START,
                        "Deployed",
                        "user",
                        "alice",
                        Map.of("token", -1L, "hosts", List.of("a"), "ratio", 0.5)));
        assertThat(log.read(EventQuery.all().agents("alice"))).containsExactly(event);
        assertThat(log.lastSeq()).isEqualTo(2);
    }

    @Test
    void aFilterReadsAcrossPages() {
        IntStream.rangeClosed(1, 2100).forEach(i -> log.append(i % 1050 == 0 ? "Rare" : "Common", Map.of()));
        assertThat(log.read(EventQuery.all().kinds("Rare"))).map(Event::seq).containsExactly(1050L, 2100L);
        assertThat(log.read(EventQuery.all().after(1023).limit(3)))
                .map(Event::seq)
                .containsExactly(1024L, 1025L, 1026L);
    }

    @Test
    void aWaitEndsWithTheFirstMatchOrWithNothing() {
        CompletableFuture<List<Event>> waiting = Fleet.inBackground(
                () -> fleet.agent("bob").events().await(EventQuery.all().kinds("Wanted"), AMPLE));
        log.append("Other", Map.of());
        assertThat(log.await(EventQuery.all().kinds("Wanted"), Duration.ofMillis(20)))
                .isEmpty();
        log.append("Wanted", Map.of());
        assertThat(waiting.join()).map(Event::seq).containsExactly(2L);
    }

    @Test
    void aTrimmedCursorIsAnErrorAndNoCursorStartsAtTheOldestKept() {
        IntStream.range(0, 5).forEach(i -> log.append("E", Map.of()));
        fleet.store.trim(3);

        assertThat(Fleet.fault(() -> log.read(EventQuery.all().after(2)), ErrorCode.NOT_FOUND))
                .contains("trimmed");
        assertThat(log.read(EventQuery.all().after(3))).map(Event::seq).containsExactly(4L, 5L);
        assertThat(log.read(EventQuery.all())).map(Event::seq).containsExactly(4L, 5L);
    }

    @Test
    void aSubscriberSeesEveryEventOfConcurrentWritersInOrder() throws Exception {
        BlockingQueue<Long> seen = new LinkedBlockingQueue<>();
        try (Subscription subscription =
                fleet.agent("bob").events().subscribe(EventQuery.all(), event -> seen.add(event.seq()))) {
            IntStream.range(0, 4)
                    .mapToObj(writer -> Fleet.inBackground(() -> IntStream.range(0, 50)
                            .mapToObj(i -> log.append("E", Map.of()))
                            .toList()))
                    .toList()
                    .forEach(CompletableFuture::join);
            for (long seq = 1; seq <= 200; seq++) {
                assertThat(seen.take()).isEqualTo(seq);
            }
            assertThat(subscription.failure()).isEmpty();
        }
    }

    @Test
    void aListenerThatThrowsEndsItsSubscriptionBeforeThatEvent() {
        log.append("Good", Map.of());
        log.append("Bad", Map.of());
        Subscription subscription = log.subscribe(EventQuery.all(), event -> {
            if (event.kind().equals("Bad")) {
                throw new IllegalStateException("no");
            }
        });
        while (subscription.failure().isEmpty()) {
            Thread.onSpinWait();
        }
        assertThat(subscription.cursor()).isEqualTo(1);
    }

    @Test
    void dataPastTheLimitIsRefused() {
        Fleet.fault(() -> log.append("Big", Map.of("text", "x".repeat(Limits.TEXT_BYTES))), ErrorCode.INVALID);
        assertThat(log.lastSeq()).isZero();
    }
}
