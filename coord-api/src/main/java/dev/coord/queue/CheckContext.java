package dev.coord.queue;

import dev.coord.CommitId;
import java.nio.file.Path;
import java.util.List;

/**
 * What a {@link Check} is given. It is valid until the check returns.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface CheckContext {
    /** Returns the slot: a worktree with the candidate as {@code HEAD}, and the ignored files of earlier runs. */
    Path directory();

    /** Returns the candidate. */
    CommitId commit();

    /**
     * Adds a line to the run's log.
     *
     * @throws IllegalStateException once the run has written more than 1 GiB, which fails the check
     */
    void log(String line);

    /** Runs a command in the slot with its output in the log, and ends all that it started. No shell reads the words. */
    Verdict exec(List<String> words);
}
