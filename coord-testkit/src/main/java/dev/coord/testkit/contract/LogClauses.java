package dev.coord.testkit.contract;

import static dev.coord.testkit.contract.StoreRule.LOG;
import static dev.coord.testkit.contract.StoreRule.TRIM;
import static dev.coord.testkit.contract.Trial.A;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoredEvent;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The event log, as one client sees it. */
final class LogClauses {
    private LogClauses() {}

    static List<Clause> all() {
        return List.of(
                new Clause(LOG, "events carry their number, and their commit's revision and time", t -> {
                    CommitResult.Applied first = t.apply(t.change().event("a").event("a"));
                    CommitResult.Applied silent = t.apply(t.change());
                    t.commit(t.change().expect(A, 9).event("refused"));
                    CommitResult.Applied last = t.apply(t.change().event("b"));
                    assertThat(Trial.log(t.store()))
                            .containsExactly(
                                    new StoredEvent(1, 1, first.at(), "a"),
                                    new StoredEvent(2, 1, first.at(), "a"),
                                    new StoredEvent(3, 3, last.at(), "b"));
                    assertThat(List.of(first.lastSeq(), silent.lastSeq(), last.lastSeq()))
                            .containsExactly(2L, 2L, 3L);
                    assertThat(t.store().read(Read.NOTHING).lastSeq()).isEqualTo(3);
                }),
                new Clause(LOG, "a page starts right after its cursor, and is empty only at the end", t -> {
                    append(t, 5);
                    append(t, 4);
                    for (long after : List.of(0L, 7L, 4L, 5L, 8L, 1L)) {
                        for (int limit : List.of(1, 3, Integer.MAX_VALUE)) {
                            EventPage page = t.store().events(after, limit);
                            assertThat(page.events()).as("after %d", after).hasSizeBetween(1, limit);
                            assertThat(page.events())
                                    .map(StoredEvent::seq)
                                    .isEqualTo(numbers(
                                            after + 1, after + page.events().size()));
                            assertThat(page.lastSeq()).isEqualTo(9);
                        }
                    }
                    assertThat(t.store().events(9, 10)).isEqualTo(new EventPage(List.of(), 0, 9));
                    assertThat(t.store().events(Long.MAX_VALUE, 10).events()).isEmpty();
                }),
                new Clause(TRIM, "a trim within a commit keeps the rest, and every client is told", t -> {
                    Store other = t.connect();
                    t.apply(t.change().put(A, "kept"));
                    append(t, 6);
                    assertThat(Trial.log(other)).hasSize(6);
                    t.store().trim(4);
                    t.store().trim(2);
                    assertThat(other.events(1, 1).trimmedThrough()).isEqualTo(4);
                    assertThat(Trial.log(other)).map(StoredEvent::seq).containsExactly(5L, 6L);
                    assertThat(t.records()).hasSize(1);
                    assertThat(other.read(Read.NOTHING).revision()).isEqualTo(2);
                }),
                new Clause(TRIM, "a trim past the end takes no later event", t -> {
                    t.store().trim(10);
                    append(t, 3);
                    t.store().trim(Long.MAX_VALUE);
                    assertThat(t.store().events(0, 10)).isEqualTo(new EventPage(List.of(), 3, 3));
                    append(t, 2);
                    assertThat(Trial.log(t.connect())).map(StoredEvent::seq).containsExactly(4L, 5L);
                }));
    }

    static List<Long> numbers(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    private static void append(Trial t, int events) {
        Commit.Builder commit = t.change();
        IntStream.range(0, events).forEach(i -> commit.event("e" + i));
        t.apply(commit);
    }
}
