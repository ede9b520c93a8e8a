package dev.coord.claim;

import dev.coord.Outcome;
import java.time.Duration;
import java.util.List;

/**
 * Claims on the paths of one repository.
 *
 * <p>An agent's own advisory claims are not in its way. Two exclusive claims never overlap, even under one name, since
 * two processes can share a name.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Claims {
    /**
     * Grants a claim and reports its overlaps. Refused with {@code overlap} if it overlaps another holder's claim and
     * either is exclusive.
     */
    Outcome<Claim> declare(ClaimRequest request);

    /** Returns what the request would meet, and claims nothing. */
    ClaimCheck check(ClaimRequest request);

    /** Makes one of this agent's live claims last for {@code ttl} from now. */
    Outcome<ClaimInfo> renew(ClaimId claim, Duration ttl);

    /** Gives up one of this agent's claims. An id is never used twice, so a late call cannot free a later claim. */
    Outcome<ClaimInfo> release(ClaimId claim);

    /** Returns the live claims, oldest first. */
    List<ClaimInfo> list();
}
