package dev.coord.core.work;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a worker runs its attempts.
 *
 * @param commits whether coord does the Git work for the handler
 * @param inFleet whether it reuses worktrees, outlasts a store that is away, and takes silence for a question
 * @param pool the pool whose back-offs and outages bind it
 * @param timeout how long an attempt may take
 * @param silence how long an attempt may give no sign of life
 */
public record WorkerTerms(
        boolean commits,
        boolean inFleet,
        @Nullable String pool,
        @Nullable Duration timeout,
        @Nullable Duration silence) {}
