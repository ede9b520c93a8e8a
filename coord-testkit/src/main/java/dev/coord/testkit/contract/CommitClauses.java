package dev.coord.testkit.contract;

import static dev.coord.spi.store.Commit.ABSENT;
import static dev.coord.testkit.contract.StoreRule.ATOMIC;
import static dev.coord.testkit.contract.StoreRule.BATCH;
import static dev.coord.testkit.contract.StoreRule.EXPECTED;
import static dev.coord.testkit.contract.StoreRule.REVISION;
import static dev.coord.testkit.contract.Trial.A;
import static dev.coord.testkit.contract.Trial.B;
import static dev.coord.testkit.contract.Trial.C;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.StoredEvent;
import dev.coord.spi.store.StoredRecord;
import java.util.List;
import java.util.stream.IntStream;

/** What one client's commits do. */
final class CommitClauses {
    private static final CommitResult CONFLICT = new CommitResult.Conflict();

    private CommitClauses() {}

    static List<Clause> all() {
        return List.of(
                new Clause(ATOMIC, "an applied commit stores all its parts", t -> {
                    t.apply(t.change().put(C, "old"));
                    t.apply(t.change()
                            .put(A, "1")
                            .put(B, "2")
                            .delete(C)
                            .event("x")
                            .event("y"));
                    assertThat(t.records())
                            .containsExactly(new StoredRecord(A, "1", 2, 2), new StoredRecord(B, "2", 2, 2));
                    assertThat(Trial.log(t.store())).map(StoredEvent::payload).containsExactly("x", "y");
                }),
                new Clause(ATOMIC, "a refused commit stores none of its parts", t -> {
                    t.apply(t.change().put(A, "old").put(B, "old"));
                    List<Object> before = Trial.contents(t.store());
                    t.batch(
                            everyPart(t).expect(A, 1).expect(B, 7),
                            everyPart(t).notBefore(t.start().plus(t.margin())),
                            everyPart(t).event("x".repeat(t.store().traits().maxValueBytes() + 1)));
                    assertThat(Trial.contents(t.store())).isEqualTo(before);
                }),
                new Clause(EXPECTED, "only the present version passes, also of a key that is not written", t -> {
                    t.apply(t.change().put(A, "1"));
                    t.apply(t.change().expect(A, 1).put(A, "2"));
                    assertThat(t.batch(
                                    t.change().expect(A, 1).put(A, "stale"),
                                    t.change().expect(A, 3).put(A, "ahead"),
                                    t.change().expect(A, 1).delete(A),
                                    t.change().expect(A, 1).put(B, "guarded"),
                                    t.change().expect(A, 2).expect(B, 2).put(C, "one of two")))
                            .containsOnly(CONFLICT);
                    t.apply(t.change().expect(A, 2).put(B, "guarded"));
                }),
                new Clause(EXPECTED, "absence is a condition, and a key that comes back has a new version", t -> {
                    t.apply(t.change().expect(A, ABSENT).put(A, "1"));
                    assertThat(t.commit(t.change().expect(A, ABSENT).put(A, "2")))
                            .isEqualTo(CONFLICT);
                    t.apply(t.change().delete(A));
                    assertThat(t.commit(t.change().expect(A, 1))).isEqualTo(CONFLICT);
                    t.apply(t.change().expect(A, ABSENT).put(A, "1"));
                    assertThat(t.commit(t.change().expect(A, 1))).isEqualTo(CONFLICT);
                }),
                new Clause(REVISION, "a new store is at 0, and a commit that changes nothing still counts", t -> {
                    assertThat(Trial.contents(t.store())).containsExactly(0L, 0L, List.of(List.of()), 0L, List.of());
                    assertThat(t.apply(t.change()).revision()).isEqualTo(1);
                    assertThat(t.apply(t.change().delete(A)).revision()).isEqualTo(2);
                    assertThat(t.store().read(Read.NOTHING).revision()).isEqualTo(2);
                }),
                new Clause(REVISION, "a record keeps the revision that created it until it is deleted", t -> {
                    t.apply(t.change().put(A, "same").put(B, "first"));
                    t.apply(t.change().put(A, "same").delete(B));
                    t.apply(t.change().put(B, "again"));
                    assertThat(t.records())
                            .containsExactly(new StoredRecord(A, "same", 1, 2), new StoredRecord(B, "again", 3, 3));
                }),
                new Clause(BATCH, "each commit sees those before it, and a refusal stops no other", t -> {
                    List<CommitResult> results = t.batch(
                            t.change().expect(A, ABSENT).put(A, "winner").event("1"),
                            t.change()
                                    .expect(A, ABSENT)
                                    .put(A, "loser")
                                    .put(C, "loser")
                                    .event("lost"),
                            t.change().expect(A, 1).expect(C, ABSENT).put(B, "next"),
                            t.change().delete(A).event("2").event("3"),
                            t.change().expect(A, ABSENT).put(A, "again").put(B, "last"));
                    assertThat(results)
                            .map(ModelClause::withoutTime)
                            .containsExactly(
                                    List.of(1L, 1L), "Conflict", List.of(2L, 1L), List.of(3L, 3L), List.of(4L, 3L));
                    assertThat(t.records())
                            .containsExactly(new StoredRecord(A, "again", 4, 4), new StoredRecord(B, "last", 2, 4));
                    assertThat(Trial.log(t.store())).map(StoredEvent::revision).containsExactly(1L, 3L, 3L);
                }),
                new Clause(BATCH, "a batch may be empty, or long", t -> {
                    assertThat(t.batch()).isEmpty();
                    List<Commit> chain = IntStream.range(0, 300)
                            .mapToObj(
                                    i -> t.change().expect(A, i).put(A, "" + i).build())
                            .toList();
                    assertThat(t.store().commit(chain)).hasSize(300).hasOnlyElementsOfType(CommitResult.Applied.class);
                    assertThat(t.records()).containsExactly(new StoredRecord(A, "299", 1, 300));
                }));
    }

    private static Commit.Builder everyPart(Trial t) {
        return t.change().put(A, "new").delete(B).put(C, "new").event("new");
    }
}
