package dev.coord.testkit.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Range;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoredEvent;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sends one generated sequence of calls to two clients of the store and to the in-memory store, and compares. */
final class ModelClause {
    private final Trial trial;
    private final Random random;
    private final Store model;
    private final List<Key> keys = new ArrayList<>();
    private final StringBuilder calls = new StringBuilder();

    private ModelClause(Trial trial, long seed) {
        this.trial = trial;
        random = new Random(seed);
        model = new InMemoryStore(new ManualClock(trial.start()), trial.store().traits());
        for (int i = 0; i < 8; i++) {
            keys.add(new Key(pick(KeyClauses.AWKWARD)));
        }
    }

    static Clause of(long seed) {
        return new Clause(
                StoreRule.MODEL, "generated sequence " + seed + " agrees", trial -> new ModelClause(trial, seed).run());
    }

    /** Returns what two stores with different clocks agree on. */
    static Object withoutTime(CommitResult result) {
        return result instanceof CommitResult.Applied applied
                ? List.of(applied.revision(), applied.lastSeq())
                : result.getClass().getSimpleName();
    }

    private void run() {
        List<Store> clients = List.of(trial.store(), trial.connect());
        for (int step = trial.scale(200, 20); step > 0; step--) {
            Store client = pick(clients);
            long seq = random.nextInt((int) model.read(Read.NOTHING).lastSeq() + 2);
            switch (random.nextInt(10)) {
                case 0, 1, 2, 3, 4 -> commit(client);
                case 5, 6, 7 -> read(client, new Read(List.of(pick(keys), pick(keys)), List.of(range(), range())));
                case 8 -> compare(client, "events after " + seq, store -> firstEvent(store, seq));
                default ->
                    compare(client, "trim " + seq / 2, store -> {
                        store.trim(seq / 2);
                        return firstEvent(store, 0);
                    });
            }
        }
        read(trial.connect(), Read.of(Range.of("", 100)));
        compare(
                trial.store(),
                "the log",
                store -> Trial.log(store).stream().map(ModelClause::stamps).toList());
    }

    private void commit(Store client) {
        List<Commit> batch =
                Stream.generate(this::someCommit).limit(1L + random.nextInt(4)).toList();
        compare(
                client,
                batch,
                store -> store.commit(batch).stream()
                        .map(ModelClause::withoutTime)
                        .toList());
    }

    private void read(Store client, Read read) {
        compare(client, read, store -> {
            Snapshot seen = store.read(read);
            return List.of(seen.revision(), seen.lastSeq(), seen.records(), seen.pages());
        });
    }

    private Commit someCommit() {
        Commit.Builder commit =
                random.nextInt(12) == 0 ? Commit.before(trial.start().minus(trial.margin())) : trial.change();
        for (int part = random.nextInt(5); part > 0; part--) {
            Key key = pick(keys);
            Snapshot now = model.read(Read.of(key));
            switch (random.nextInt(6)) {
                case 0 -> commit.expect(key, now.versionOf(key));
                case 1 -> commit.expect(key, pick(List.of(Commit.ABSENT, now.revision(), now.revision() + 1)));
                case 2, 3 -> commit.put(key, pick(KeyClauses.AWKWARD));
                case 4 -> commit.delete(key);
                default -> commit.event(pick(KeyClauses.AWKWARD));
            }
        }
        return commit.build();
    }

    private Range range() {
        return new Range(
                pick(List.of("", "a", pick(keys).text())),
                random.nextBoolean() ? null : pick(keys),
                1 + random.nextInt(4));
    }

    private static Object firstEvent(Store store, long afterSeq) {
        EventPage page = store.events(afterSeq, 1);
        return List.of(
                page.trimmedThrough(),
                page.lastSeq(),
                page.events().stream().map(ModelClause::stamps).toList());
    }

    private static Object stamps(StoredEvent event) {
        return List.of(event.seq(), event.revision(), event.payload());
    }

    private void compare(Store client, Object call, Function<Store, Object> answer) {
        calls.append("\n  ").append(call);
        assertThat(answer.apply(client))
                .as(() -> "the answer to the last of these calls:" + calls + "\n")
                .isEqualTo(answer.apply(model));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
