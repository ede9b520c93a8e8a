package dev.coord.runtime.work;

import dev.coord.CoordException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every command that runs under a grant needs after it has ended. */
public final class BestEffort {
    private static final Logger LOG = LoggerFactory.getLogger(BestEffort.class);

    private BestEffort() {}

    /** Runs a release whose failure must not hide how the command ended. The grant then expires by itself. */
    public static void releaseIfPossible(Runnable release) {
        try {
            release.run();
        } catch (CoordException e) {
            LOG.warn("The grant could not be released, and stays until it expires. {}", e.getMessage());
        }
    }
}
