package dev.coord.queue;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One reviewer's standing answer about an entry's commit.
 *
 * @param objection the reason, if the reviewer objects; otherwise the review is an approval
 */
public record Review(String reviewer, @Nullable String objection, Instant at) {
    /** Returns whether this is an approval. */
    public boolean approves() {
        return objection == null;
    }
}
