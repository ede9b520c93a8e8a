package dev.coord.lease;

import dev.coord.LeaseLostException;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.OutcomeUnknownException;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.Token;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A held grant.
 *
 * <p>Its view of the deadline errs early, but a process can be paused between any two instructions: only the
 * {@linkplain #token() token} is safe.
 *
 * <p><b>Threads.</b> The handle belongs to no thread, and any thread may renew or close it. Renewal in the background
 * runs on one of coord's.
 *
 * <p><b>Blocking.</b> Renewing, releasing and closing wait for the store. The other methods do not ask it.
 *
 * <p><b>Failure.</b> Once it has ended, a request is refused with {@code stale-token}. A store that cannot be reached
 * is a {@link NotAppliedException}, and a change whose fate could not be learned is an {@link OutcomeUnknownException}.
 *
 * <pre>{@code
 * Leases leases = coord.agent("release").leases();
 * try (Lease lease = leases.acquire(Resource.named("staging"), Duration.ofMinutes(2)).orElseThrow()) {
 *     lease.keepAlive(lost -> System.err.println(lost.message()));
 *     deploy(lease.token());
 * }
 * }</pre>
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Lease extends AutoCloseable {
    /** The TTL when none is given. */
    Duration DEFAULT_TTL = Duration.ofMinutes(30);

    /** Returns the grant as of its last renewal. */
    Grant grant();

    /** Returns the fencing token, which renewals do not change. */
    default Token token() {
        return grant().token();
    }

    /** Returns whether the lease is neither released, lost nor possibly expired. It does not ask the store. */
    boolean isHeld();

    /** Extends the lease by its TTL from now. Refused with {@code stale-token} once it is no longer held. */
    default Outcome<Grant> renew() {
        return renew(grant().ttl());
    }

    /** Makes the lease last for {@code ttl} from now. Refused with {@code stale-token} once it is no longer held. */
    Outcome<Grant> renew(Duration ttl);

    /**
     * Renews the lease in the background, three times a TTL, until it is released or lost.
     *
     * @param onLoss called at most once, on one of coord's threads, when a renewal is refused or none has succeeded
     *     by the deadline; never after a release has begun
     * @return this lease
     */
    default Lease keepAlive(Consumer<Refusal> onLoss) {
        return keepAlive(Limits.LONGEST, onLoss);
    }

    /** Does what {@link #keepAlive(Consumer)} does, but stops renewing after {@code atMost}, in case the holder hangs. */
    Lease keepAlive(Duration atMost, Consumer<Refusal> onLoss);

    /**
     * Keeps the lease alive while {@code body} runs on this thread, and then releases it. The body is not interrupted by
     * a loss; it can ask {@link #isHeld()}. Under one request id, a body runs at most once.
     *
     * @throws RefusedException if the lease has ended, or a body was already run under its request id; the body has not
     *     run
     * @throws LeaseLostException once the body has returned, if the lease ended first; it holds the body's result
     */
    <T> T whileHeld(Function<Lease, T> body);

    /** Frees the resource. Refused with {@code stale-token} if the lease had ended; a later holder is left alone. */
    Outcome<Grant> release();

    /** Releases the lease if it is still held. Closing twice is harmless. */
    @Override
    void close();
}
