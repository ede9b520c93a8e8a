package dev.coord.claim;

import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.lease.Lease;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * A granted claim. The handle belongs to no thread.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Claim extends AutoCloseable {
    /** Returns the claim as of its last renewal. */
    ClaimInfo info();

    /** Returns the advisory claims of others that it overlapped when it was granted, 100 at most. */
    List<Overlap> overlaps();

    /** Returns the agent's earlier claims that had run out since it was last told. */
    List<ClaimInfo> lapsed();

    /** Returns whether the claim is neither released, lost nor possibly expired. It does not ask the store. */
    boolean isHeld();

    /** Makes the claim last for {@code ttl} from now. Refused with {@code stale-token} once it has lapsed. */
    Outcome<ClaimInfo> renew(Duration ttl);

    /** Renews the claim in the background, as {@link Lease#keepAlive} does a lease. */
    default Claim keepAlive(Consumer<Refusal> onLoss) {
        return keepAlive(Limits.LONGEST, onLoss);
    }

    /** Does what {@link #keepAlive(Consumer)} does, but stops renewing after {@code atMost}, in case the holder hangs. */
    Claim keepAlive(Duration atMost, Consumer<Refusal> onLoss);

    /** Gives the claim up. Refused with {@code stale-token} if it had lapsed. */
    Outcome<ClaimInfo> release();

    /** Releases the claim if it is still held. Closing twice is harmless. */
    @Override
    void close();
}
