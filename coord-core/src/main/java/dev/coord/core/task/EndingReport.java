package dev.coord.core.task;

import dev.coord.task.Ending;

/** An attempt's ending, with what coord saw of it. */
public record EndingReport(Ending ending, Observed observed) {
    /** What coord saw. */
    public enum Observed {
        /** Nothing that bears on the ending. */
        NOTHING,
        /** The handler left the worktree as it found it, so a failure may be the agent's and not the task's. */
        NO_CHANGE,
        /** The handler succeeded with no change and no report, and its last words stand as a question. */
        SILENCE,
        /** The handler found that its pool cannot work, and the summary says why. */
        POOL_UNABLE,
        /** The holder gave the task up unasked. */
        LET_GO,
        /** The holder closed the work and gave no ending. */
        CLOSED
    }

    public static EndingReport of(Ending ending) {
        return new EndingReport(ending, Observed.NOTHING);
    }

    Ending.Kind kind() {
        return ending.kind();
    }

    /** Returns this report with the ending turned into a failure, at the same cost. */
    public EndingReport failedInstead(String reason) {
        return of(
                Ending.failed(ending.summary().isBlank() ? reason : reason + "\n\nIts agent said: " + ending.summary())
                        .withUsage(ending.usage()));
    }
}
