package dev.coord.message;

import dev.coord.CommitId;
import dev.coord.Limits;
import dev.coord.queue.EntryId;
import dev.coord.task.TaskId;
import org.jspecify.annotations.Nullable;

/**
 * State that a message takes for granted.
 *
 * @param subject a task or an entry
 * @param value the holder's name, empty for nobody, or the commit; absent for whatever it is when the message is sent
 */
public record Assumption(
        Kind kind, String subject, @Nullable String value) {
    /** What can be assumed. */
    public enum Kind {
        TASK_HOLDER,
        ENTRY_COMMIT
    }

    /** Assumes that a task keeps its present holder. */
    public static Assumption holderOf(TaskId task) {
        return new Assumption(Kind.TASK_HOLDER, task.value(), null);
    }

    /** Assumes that a task is held by this agent. */
    public static Assumption holderOf(TaskId task, String agent) {
        return new Assumption(Kind.TASK_HOLDER, task.value(), Limits.name("agent name", agent));
    }

    /** Assumes that an entry's commit is still the one that will land, or that has. */
    public static Assumption commitOf(EntryId entry) {
        return new Assumption(Kind.ENTRY_COMMIT, entry.value(), null);
    }

    /** Assumes that an entry will land this commit, or has. */
    public static Assumption commitOf(EntryId entry, CommitId commit) {
        return new Assumption(Kind.ENTRY_COMMIT, entry.value(), commit.value());
    }
}
