package dev.coord.runtime.attempt;

import dev.coord.CoordException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Releases whose failure is logged, and not thrown. */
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
