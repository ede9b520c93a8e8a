package dev.coord.core.claim;

import dev.coord.claim.ClaimInfo;
import dev.coord.claim.Overlap;
import java.util.List;

/**
 * A granted claim.
 *
 * @param lapsed the owner's earlier claims that ran out since it was last told
 */
public record GrantedClaim(ClaimInfo claim, List<Overlap> overlaps, List<ClaimInfo> lapsed) {}
