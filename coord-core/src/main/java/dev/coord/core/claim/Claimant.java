package dev.coord.core.claim;

import dev.coord.claim.ClaimInfo;
import dev.coord.task.TaskId;
import org.jspecify.annotations.Nullable;

/** Who asks for paths: an agent, perhaps for a task. */
public record Claimant(String agent, @Nullable TaskId task, boolean exclusive) {
    /**
     * Returns whether a claim is another holder's. Two tasks are two holders whoever works on them, and a shared name
     * does not let two exclusive claims overlap.
     */
    boolean isOther(ClaimInfo claim) {
        if (task != null && claim.task() != null) {
            return !task.equals(claim.task());
        }
        return !agent.equals(claim.agent()) || (exclusive && claim.exclusive());
    }
}
