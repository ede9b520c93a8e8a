package dev.coord.queue;

import dev.coord.CommitId;
import dev.coord.task.TaskId;
import org.jspecify.annotations.Nullable;

/**
 * Who made a commit, as far as there is evidence. Nothing is guessed from times or from Git's author field, which
 * agents share.
 *
 * @param agent absent if unknown, as for a squash of the work of several holders
 * @param entry the entry through which it landed or waits to land
 */
public record Attribution(
        CommitId commit,
        @Nullable String agent,
        @Nullable TaskId task,
        @Nullable EntryId entry,
        Evidence evidence) {
    /** What an attribution rests on. */
    public enum Evidence {
        /** The store's own record of the entry that brought the commit. */
        LOG,
        /** The trailers of the commit that brought it to the target, of which the store has no record. */
        TRAILERS,
        /** It was made on a branch that was granted with a task. */
        BRANCH,
        /** There is none. */
        UNKNOWN
    }
}
