package dev.coord.core.watch;

import dev.coord.NotAppliedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one sweep could not do. A part that fails does not keep the others from running. */
final class SweepFailures {
    private static final Logger LOG = LoggerFactory.getLogger(SweepFailures.class);
    private static final int MOST = 20;
    private static final int LONGEST_CODE_POINTS = 500;

    private final List<String> found = new ArrayList<>();

    /** A step that reaches outside the store. */
    interface Step {
        void run() throws Exception;
    }

    /** Runs a step, and returns whether it worked. The loss of the role and an interrupt end the sweep instead. */
    boolean attempt(String what, Step step) {
        try {
            step.run();
            return true;
        } catch (WatchdogRole.Lost e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException || Thread.currentThread().isInterrupted()) {
                throw NotAppliedException.interrupted("sweeping");
            }
            LOG.debug(what, e);
            add(what + ": " + Objects.requireNonNullElse(e.getMessage(), e.toString()));
            return false;
        }
    }

    List<String> list() {
        return List.copyOf(found);
    }

    private void add(String problem) {
        StringBuilder line = new StringBuilder();
        problem.codePoints()
                .limit(LONGEST_CODE_POINTS)
                .map(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE ? ' ' : c)
                .forEach(line::appendCodePoint);
        if (found.size() < MOST) {
            found.add(line.toString().strip());
        }
    }
}
