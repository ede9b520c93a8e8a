package dev.coord.core.transfer;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.core.claim.ClaimRules;
import dev.coord.core.engine.Caller;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Rule;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.StoreFormat;
import dev.coord.core.engine.Tx;
import dev.coord.core.lease.LeaseRules;
import dev.coord.core.mutex.StoredMutex;
import dev.coord.core.task.GrantRules;
import dev.coord.event.EventKinds;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** The way on for a store that has lost commits: higher tokens, and no grant that anybody could think is still theirs. */
record Recovery(Session session) {
    /** Other machines may have seen more commits than the caller has, but not this many more. */
    private static final long MARGIN = 100_000;

    private static final long MARGIN_IF_WRITES_ARE_COSTLY = 1000;
    private static final long LONGEST_RISE = 10_000_000;
    private static final int BATCH = 256;

    Recovered run(long highestSeen) {
        session.read(StoreFormat::read).requireWritable();
        long revision = raiseAbove(highestSeen);
        int ended = endGrants();
        session.update(tx -> {
            tx.put(StoreFormat.ROW, StoreFormat.read(tx).afterRecoveryAt(revision));
            tx.emit(NewEvent.event("store", EventKinds.STORE_RECOVERED)
                    .with("revision", revision)
                    .with("grantsEnded", ended));
            return Outcome.ok(true);
        });
        return new Recovered(revision, ended, List.of());
    }

    /** A token is a revision, and the one way to raise that in every store is to commit. */
    private long raiseAbove(long highestSeen) {
        Store store = session.engine().store();
        Snapshot now = store.read(Read.NOTHING);
        if (highestSeen < 0 || highestSeen - now.revision() > LONGEST_RISE) {
            throw NotAppliedException.invalid(
                    "One recovery raises a store by 0 to " + LONGEST_RISE + " revisions, and this one is at "
                            + now.revision() + ", not near " + highestSeen + ".",
                    "Check the number, or recover in several steps.");
        }
        long goal = Math.max(highestSeen, now.revision())
                + (store.traits().cheapWrites() ? MARGIN : MARGIN_IF_WRITES_ARE_COSTLY);
        while (now.revision() < goal) {
            long before = now.revision();
            Commit empty = Commit.before(now.now().plus(Duration.ofMinutes(10))).build();
            store.commit(Collections.nCopies((int) Math.min(BATCH, goal - before), empty));
            now = store.read(Read.NOTHING);
            if (now.revision() == before) {
                throw NotAppliedException.unavailable("The store takes no commits.", "Try again.", null);
            }
        }
        return now.revision();
    }

    /** Tasks go first, since each ends its own lease and claim. */
    private int endGrants() {
        Set<String> repositories = new TreeSet<>(Set.of(Caller.HOME));
        repositories.addAll(session.read(GrantRules::repositories));
        repositories.addAll(session.read(ClaimRules::repositories));
        repositories.addAll(session.read(LeaseRules::repositories));
        int ended = 0;
        for (Function<Tx, List<Rule<?>>> endings :
                List.<Function<Tx, List<Rule<?>>>>of(GrantRules::endings, ClaimRules::endings, LeaseRules::endings)) {
            for (String repository : repositories) {
                for (Rule<?> ending : session.in(repository).read(endings)) {
                    ended += session.in(repository).update(ending).isOk() ? 1 : 0;
                }
            }
        }
        StoredMutex.clearLines(session);
        return ended;
    }
}
