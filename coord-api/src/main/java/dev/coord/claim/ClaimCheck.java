package dev.coord.claim;

import java.util.List;

/** What a claim would meet if it were declared now. */
public record ClaimCheck(List<Overlap> overlaps, List<ConceptHint> conceptHints) {
    public ClaimCheck {
        overlaps = List.copyOf(overlaps);
        conceptHints = List.copyOf(conceptHints);
    }
}
