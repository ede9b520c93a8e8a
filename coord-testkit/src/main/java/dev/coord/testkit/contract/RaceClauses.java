package dev.coord.testkit.contract;

import static dev.coord.testkit.contract.StoreRule.CLIENTS;
import static dev.coord.testkit.contract.StoreRule.EXPECTED;
import static dev.coord.testkit.contract.StoreRule.LOG;
import static dev.coord.testkit.contract.StoreRule.SNAPSHOT;
import static dev.coord.testkit.contract.Trial.A;
import static dev.coord.testkit.contract.Trial.B;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Range;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoredEvent;
import dev.coord.spi.store.StoredRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Future;

/** Several threads and clients at once. */
final class RaceClauses {
    private RaceClauses() {}

    static List<Clause> all() {
        return List.of(
                new Clause(CLIENTS, "clients that open a new store at once share it", t -> {
                    List<Store> clients = t.together(4, i -> t.connect());
                    assertThat(t.together(
                                    4,
                                    i -> Trial.apply(clients.get(i), t.change()).revision()))
                            .containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
                }),
                new Clause(EXPECTED, "a race for an absent key has one winner", t -> {
                    List<Store> clients = clients(t);
                    for (int round = t.scale(15, 2); round > 0; round--) {
                        Key key = new Key("race/" + round);
                        assertOneWinner(t.together(
                                clients.size(),
                                i -> Trial.commit(
                                        clients.get(i),
                                        t.change().expect(key, Commit.ABSENT).put(key, "same"))));
                    }
                }),
                new Clause(EXPECTED, "of two commits that each guard on the other's key, one applies", t -> {
                    List<Store> clients = List.of(t.store(), t.connect());
                    for (int round = t.scale(15, 2); round > 0; round--) {
                        List<Key> keys = List.of(new Key("x" + round), new Key("y" + round));
                        assertOneWinner(t.together(
                                2,
                                i -> Trial.commit(
                                        clients.get(i),
                                        t.change()
                                                .expect(keys.get(1 - i), Commit.ABSENT)
                                                .put(keys.get(i), ""))));
                    }
                }),
                new Clause(SNAPSHOT, "a commit is visible to every client once it is acknowledged", t -> {
                    List<Store> clients = List.of(t.store(), t.connect());
                    for (int i = 0; i < t.scale(20, 3); i++) {
                        long revision = Trial.apply(
                                        clients.get(i % 2),
                                        t.change().put(A, "").event(""))
                                .revision();
                        for (Store reader : clients) {
                            assertThat(reader.read(Read.of(A)).versionOf(A)).isEqualTo(revision);
                            assertThat(reader.events(revision - 1, 1).events()).hasSize(1);
                        }
                    }
                }),
                new Clause(SNAPSHOT, "keys, ranges and counters agree while another client writes", t -> {
                    Store writer = t.connect();
                    Future<?> writing = t.inBackground(() -> {
                        for (int i = t.scale(100, 5); i > 0; i--) {
                            Trial.apply(writer, t.change().put(A, "").put(B, "").event(""));
                        }
                        return writer;
                    });
                    do {
                        Snapshot seen = t.store().read(new Read(List.of(A, B), List.of(Range.of("b", 1))));
                        long inRange = seen.pages().get(0).stream()
                                .mapToLong(StoredRecord::version)
                                .sum();
                        assertThat(List.of(seen.versionOf(A), seen.versionOf(B), inRange, seen.lastSeq()))
                                .containsOnly(seen.revision());
                    } while (!writing.isDone());
                    writing.get();
                }),
                new Clause(LOG, "a reader who follows concurrent writers sees every event once, in order", t -> {
                    List<Store> clients = clients(t);
                    int rounds = t.scale(25, 2);
                    Future<List<List<StoredEvent>>> writing =
                            t.inBackground(() -> t.together(clients.size(), i -> write(t, clients.get(i), i, rounds)));
                    Store reader = t.connect();
                    List<StoredEvent> followed = new ArrayList<>();
                    for (boolean more = true; more; ) {
                        boolean done = writing.isDone();
                        long cursor = followed.isEmpty()
                                ? 0
                                : followed.get(followed.size() - 1).seq();
                        more = followed.addAll(reader.events(cursor, 7).events()) || !done;
                    }
                    assertThat(followed)
                            .isEqualTo(writing.get().stream()
                                    .flatMap(List::stream)
                                    .sorted(Comparator.comparingLong(StoredEvent::seq))
                                    .toList());
                    assertThat(followed)
                            .map(StoredEvent::seq)
                            .isEqualTo(LogClauses.numbers(1, 2L * rounds * clients.size()));
                    assertThat(followed).map(StoredEvent::revision).isSorted();
                    assertThat(followed).map(StoredEvent::at).isSorted();
                }));
    }

    /** Returns a client for each of four threads. Two threads share one. */
    private static List<Store> clients(Trial t) {
        return List.of(t.store(), t.store(), t.connect(), t.connect());
    }

    private static List<StoredEvent> write(Trial t, Store client, int writer, int rounds) {
        List<StoredEvent> acknowledged = new ArrayList<>();
        for (int round = 0; round < rounds; round++) {
            String text = writer + "/" + round;
            CommitResult.Applied done =
                    Trial.apply(client, t.change().event(text).event(text + "+"));
            acknowledged.add(new StoredEvent(done.lastSeq() - 1, done.revision(), done.at(), text));
            acknowledged.add(new StoredEvent(done.lastSeq(), done.revision(), done.at(), text + "+"));
        }
        return acknowledged;
    }

    private static void assertOneWinner(List<CommitResult> results) {
        assertThat(results)
                .filteredOn(result -> !(result instanceof CommitResult.Conflict))
                .as("those of %s that are not conflicts", results)
                .singleElement()
                .isInstanceOf(CommitResult.Applied.class);
    }
}
