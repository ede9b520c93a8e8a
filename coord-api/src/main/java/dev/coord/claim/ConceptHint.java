package dev.coord.claim;

/**
 * Another holder works on the same configured concept, though perhaps in other files. A hint never blocks.
 *
 * @param pattern the other holder's pattern that touches the concept
 */
public record ConceptHint(String concept, String agent, ClaimId claim, String pattern) {}
