package dev.coord.core.engine;

import dev.coord.spi.store.StoredEvent;
import java.util.Optional;

/**
 * The first event of a commit that a client has made. It holds a random name, so a store that has it at this place has
 * the client's own history up to there.
 */
public record KnownCommit(long revision, long seq, int payloadHash) {
    /** Where the newest landmark outlives its process. It must not throw. */
    public interface Memory {
        /** Keeps nothing. */
        Memory NONE = new Memory() {
            @Override
            public Optional<KnownCommit> recall() {
                return Optional.empty();
            }

            @Override
            public void keep(KnownCommit landmark) {}

            @Override
            public void forget() {}
        };

        Optional<KnownCommit> recall();

        /** Keeps this one, unless it has a later one. */
        void keep(KnownCommit landmark);

        void forget();
    }

    boolean is(StoredEvent event) {
        return event.seq() == seq
                && event.revision() == revision
                && event.payload().hashCode() == payloadHash;
    }
}
