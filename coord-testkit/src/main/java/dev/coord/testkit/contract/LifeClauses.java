package dev.coord.testkit.contract;

import static dev.coord.testkit.contract.StoreRule.CLIENTS;
import static dev.coord.testkit.contract.StoreRule.DURABLE;
import static dev.coord.testkit.contract.StoreRule.RESTORE;
import static dev.coord.testkit.contract.Trial.A;
import static dev.coord.testkit.contract.Trial.B;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.NotAppliedException;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoredEvent;
import dev.coord.spi.store.StoredRecord;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Restoring, closing and reopening. */
final class LifeClauses {
    private static final Instant THEN = Instant.parse("2000-01-01T00:00:00.001Z");
    private static final long BIG = 5_000_000_000L;
    private static final List<StoredRecord> RECORDS =
            List.of(new StoredRecord(A, "one", 3, BIG), new StoredRecord(B, "two", 7, 7));
    private static final List<StoredEvent> EVENTS = LongStream.rangeClosed(1, 1200)
            .mapToObj(i -> new StoredEvent(BIG + i, i, THEN.minusMillis(1200 - i), "e" + i))
            .toList();

    private LifeClauses() {}

    static List<Clause> all() {
        return List.of(
                new Clause(RESTORE, "a restored store goes on from the image, for a client that was open too", t -> {
                    Store other = t.connect();
                    assertThat(other.read(Read.NOTHING).revision()).isZero();
                    t.store().restore(image(once(EVENTS)));
                    assertThat(Trial.contents(other)).containsExactly(BIG, BIG + 1200, List.of(RECORDS), BIG, EVENTS);
                    CommitResult.Applied next = Trial.apply(
                            other, t.change().expect(A, BIG).put(A, "new").event("next"));
                    assertThat(t.records()).contains(new StoredRecord(A, "new", 3, BIG + 1));
                    assertThat(Trial.log(t.store()))
                            .hasSize(1201)
                            .endsWith(new StoredEvent(BIG + 1201, BIG + 1, next.at(), "next"));
                }),
                new Clause(RESTORE, "a store that has had a commit is not overwritten", t -> {
                    t.apply(t.change());
                    List<Object> before = Trial.contents(t.store());
                    assertThatThrownBy(() -> t.connect().restore(image(EVENTS)))
                            .isInstanceOf(NotAppliedException.class);
                    assertThat(Trial.contents(t.store())).isEqualTo(before);
                }),
                new Clause(RESTORE, "an image that fails halfway leaves the store empty, and fit for another", t -> {
                    List<Object> empty = Trial.contents(t.store());
                    Iterable<StoredEvent> failing = () -> EVENTS.stream()
                            .peek(event -> {
                                if (event.revision() == 1100) {
                                    throw new IllegalStateException("The backup cannot be read");
                                }
                            })
                            .iterator();
                    assertThatThrownBy(() -> t.store().restore(image(failing))).isInstanceOf(RuntimeException.class);
                    assertThat(Trial.contents(t.store())).isEqualTo(empty);
                    assertThat(Trial.contents(t.connect())).isEqualTo(empty);
                    t.store().restore(image(EVENTS));
                    assertThat(Trial.log(t.store())).isEqualTo(EVENTS);
                }),
                new Clause(
                        DURABLE,
                        "records, events, trims and numbering reach a new client, if durable after all others have closed",
                        t -> {
                            t.apply(t.change()
                                    .put(A, "1")
                                    .put(B, "1")
                                    .event("x")
                                    .event("y"));
                            t.apply(t.change().put(A, "2").delete(B).event("z"));
                            t.store().trim(1);
                            List<Object> before = Trial.contents(t.store());
                            Commit.Builder next = t.change().expect(A, 2).event("next");
                            if (t.store().traits().durable()) {
                                t.closeClients();
                            }
                            Store reopened = t.connect();
                            assertThat(Trial.contents(reopened)).isEqualTo(before);
                            assertThat(ModelClause.withoutTime(Trial.commit(reopened, next)))
                                    .isEqualTo(List.of(3L, 4L));
                        }),
                new Clause(CLIENTS, "closing one client, even twice, leaves another alone", t -> {
                    Store other = t.connect();
                    assertThat(other.traits()).isEqualTo(t.store().traits());
                    Trial.apply(other, t.change().put(A, "1"));
                    other.close();
                    other.close();
                    t.apply(t.change().expect(A, 1));
                }),
                new Clause(CLIENTS, "an interrupted call keeps the flag, tells the truth and spoils nothing", t -> {
                    Commit.Builder commit = t.change().put(A, "1").event("e");
                    Optional<CommitResult> result = interrupted(() -> Trial.commit(t.store(), commit));
                    interrupted(() -> t.store().read(Read.of(A)));
                    interrupted(() -> t.store().events(0, 1));
                    t.apply(t.change().put(B, "2"));
                    if (!(result.orElse(null) instanceof CommitResult.Unknown)) {
                        assertThat(t.store().read(Read.of(A)).get(A).isPresent())
                                .as("whether the commit with the result %s is stored", result)
                                .isEqualTo(result.orElse(null) instanceof CommitResult.Applied);
                    }
                }));
    }

    private static <T> Optional<T> interrupted(Supplier<T> call) {
        Optional<T> result;
        Thread.currentThread().interrupt();
        try {
            result = Optional.of(call.get());
        } catch (NotAppliedException e) {
            result = Optional.empty();
        }
        assertThat(Thread.interrupted()).as("the interrupt flag").isTrue();
        return result;
    }

    private static StoreImage image(Iterable<StoredEvent> events) {
        return new StoreImage(BIG, THEN, BIG, BIG + EVENTS.size(), once(RECORDS), events);
    }

    private static <T> Iterable<T> once(List<T> items) {
        Iterator<T> iterator = items.iterator();
        return () -> iterator;
    }
}
