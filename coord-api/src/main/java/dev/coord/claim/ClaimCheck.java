package dev.coord.claim;

import java.util.List;

/**
 * What a claim would meet if it were declared now.
 *
 * @param lapsed the caller's own claims that ran out since it was last told
 */
public record ClaimCheck(List<Overlap> overlaps, List<ConceptHint> conceptHints, List<ClaimInfo> lapsed) {
    public ClaimCheck {
        overlaps = List.copyOf(overlaps);
        conceptHints = List.copyOf(conceptHints);
        lapsed = List.copyOf(lapsed);
    }
}
