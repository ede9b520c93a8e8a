package dev.coord.lease;

import dev.coord.LeaseLostException;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.OutcomeUnknownException;
import dev.coord.RefusedException;
import dev.coord.Token;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A lock that is granted first come, first served, across processes. It is not reentrant. A dead holder blocks the
 * others for its TTL at most, and a dead waiter for ten seconds.
 *
 * <p><b>Threads.</b> It is safe for many threads, and belongs to none: a second lock from the holding thread waits like
 * any other.
 *
 * <p><b>Blocking.</b> Locking waits in line for as long as it was told to, and an interrupt ends that.
 *
 * <p><b>Failure.</b> A wait that runs out is refused with {@code held}. A store that cannot be reached is a
 * {@link NotAppliedException}, and a change whose fate could not be learned is an {@link OutcomeUnknownException}.
 *
 * <pre>{@code
 * coord.agent("release").mutex("deploy").useLock(Duration.ofMinutes(5), lease -> deploy(lease.token()));
 * }</pre>
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Mutex {
    /** Takes the mutex if it is free and nobody waits for it; otherwise refused with {@code held}. */
    default Outcome<Lease> tryLock(Duration ttl) {
        return lock(Duration.ZERO, ttl);
    }

    /**
     * Waits in line for the mutex. Refused with {@code held} if the wait runs out.
     *
     * @throws NotAppliedException if the thread is interrupted; nothing is then held, and the flag stays set
     */
    Outcome<Lease> lock(Duration wait, Duration ttl);

    /** Frees the mutex, for a caller that has only the token. */
    Outcome<Grant> release(Token token);

    /** Returns the live grant. */
    Optional<Grant> holder();

    /**
     * Waits for the mutex, and keeps it alive while {@code body} computes a result. The TTL is one minute, so that a
     * crash frees it soon. The body can ask the lease whether it is still held.
     *
     * @throws RefusedException if the wait runs out, or the request is a repeat; the body has not run
     * @throws LeaseLostException once the body has returned, if the mutex was lost first; it holds the body's result
     */
    default <T> T withLock(Duration wait, Function<Lease, T> body) {
        return lock(wait, Duration.ofMinutes(1)).orElseThrow().whileHeld(body);
    }

    /** Does what {@link #withLock} does, for a body with no result. */
    default void useLock(Duration wait, Consumer<Lease> body) {
        withLock(wait, lease -> {
            body.accept(lease);
            return lease;
        });
    }
}
