package dev.coord.claim;

import dev.coord.Id;
import dev.coord.Limits;

/** The name of a claim. */
public record ClaimId(String value) implements Id {
    public ClaimId {
        Limits.name("claim id", value);
    }

    @Override
    public String toString() {
        return value;
    }
}
