package dev.coord.runtime.attempt;

import dev.coord.NotAppliedException;
import dev.coord.Refusal;
import dev.coord.work.Work;

/** Does the work of one attempt in its worktree. The worker loop does all else: it takes the task, submits and releases. */
public interface AttemptHandler {
    /** How a handler ended. */
    sealed interface Ending {
        /** Its work is in the worktree. */
        record Succeeded() implements Ending {}

        /** It failed, with the exit status that stands for that. */
        record Failed(int status, String reason) implements Ending {}

        /** It gave no sign of life, and was ended. */
        record Hung(String reason) implements Ending {}

        /** It was ended because the grant was lost. */
        record Lost(Refusal reason) implements Ending {}
    }

    /**
     * Works on a task, and stops if its grant is lost.
     *
     * @param brief all that is known of the task, in Markdown
     * @throws NotAppliedException if it could not begin, or was interrupted
     */
    Ending handle(Work work, String brief);
}
