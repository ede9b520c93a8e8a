package dev.coord.core.queue;

import dev.coord.queue.MergerReport;
import org.jspecify.annotations.Nullable;

/** What one merger has done, under all its grants. Any thread may read it. */
final class MergerCounts {
    private int landed;
    private int rejected;
    private int checkRuns;
    private @Nullable String paused;

    synchronized void landed(int entries) {
        landed += entries;
    }

    synchronized void rejected() {
        rejected++;
    }

    synchronized void ran() {
        checkRuns++;
    }

    synchronized void paused(@Nullable String reason) {
        paused = reason;
    }

    synchronized MergerReport report() {
        return new MergerReport(landed, rejected, checkRuns, paused);
    }
}
