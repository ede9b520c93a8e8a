package dev.coord.work;

import dev.coord.CommitId;

/**
 * A branch that has the target's tip in it.
 *
 * @param merged false if it had the tip already
 */
public record Synced(CommitId target, CommitId head, boolean merged) {}
