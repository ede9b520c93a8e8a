package dev.coord.queue;

import org.jspecify.annotations.Nullable;

/**
 * What one merger has done.
 *
 * @param checkRuns how many times it started the checks on a commit, cancelled runs included
 * @param paused why the queue was paused when it last looked
 */
public record MergerReport(
        int landed, int rejected, int checkRuns, @Nullable String paused) {}
