package dev.coord.workflow.run;

import dev.coord.Outcome;
import dev.coord.RefusedException;
import dev.coord.Token;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Tx;
import dev.coord.core.lease.LeaseRules;
import dev.coord.workflow.RunId;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/** A runner's only way to change its run: each change is checked against the runner's token in the same commit. */
record FencedRunWriter(Session session, RunId run, Token token) {
    /**
     * Returns the run after a change.
     *
     * @throws RefusedException if the run is no longer this runner's
     */
    Checkpoint change(BiFunction<Tx, Checkpoint, Checkpoint> change) {
        return session.update(tx -> own(tx).map(at -> change.apply(tx, at))).orElseThrow();
    }

    /** Stores how far a part has come, and returns that. */
    PartProgress record(Part part, BiFunction<Tx, Checkpoint, PartProgress> progress) {
        return part.in(change((tx, at) -> RunRules.record(tx, at, part.name(), progress.apply(tx, at))));
    }

    /** Returns the run once the store shows it to be {@code enough}, or as it is at the timeout. */
    Checkpoint await(Duration timeout, BiPredicate<Tx, Checkpoint> enough) {
        record Sight(Outcome<Checkpoint> run, boolean isEnough) {}
        return session.awaitRead(
                        timeout,
                        tx -> {
                            Outcome<Checkpoint> found = own(tx);
                            return new Sight(
                                    found,
                                    found.toOptional()
                                            .map(at -> enough.test(tx, at))
                                            .orElse(true));
                        },
                        Sight::isEnough)
                .run
                .orElseThrow();
    }

    Checkpoint read() {
        return session.read(this::own).orElseThrow();
    }

    private Outcome<Checkpoint> own(Tx tx) {
        return LeaseRules.heldWith(tx, RunRules.role(run), token).flatMap(grant -> RunRules.open(tx, run));
    }
}
