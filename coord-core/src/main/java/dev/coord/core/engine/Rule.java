package dev.coord.core.engine;

import dev.coord.Outcome;

/**
 * A decision: a function of what it reads through the transaction. It may run many times, and on state that turns out
 * to be stale or torn, so it has no other effect and does no other I/O.
 */
@FunctionalInterface
public interface Rule<T> {
    /** Decides. A refusal drops the writes, except those made {@linkplain Tx#evenIfRefused even if refused}. */
    Outcome<T> decide(Tx tx);
}
