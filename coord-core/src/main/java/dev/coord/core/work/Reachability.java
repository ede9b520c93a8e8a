package dev.coord.core.work;

import dev.coord.CoordException;
import dev.coord.ErrorCode;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Signal;
import dev.coord.core.engine.Tx;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a store or a remote that is away from a fault that waiting cannot mend, and waits for the former. */
public record Reachability(WorkerParts parts, Session session, Signal closing) {
    private static final Logger LOG = LoggerFactory.getLogger(Reachability.class);
    private static final Duration FIRST_WAIT = Duration.ofMillis(250);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

    /** The cause may have come back between a fault and the look at it. */
    private static final int TRIES_WHILE_REACHABLE = 3;

    /** Returns whether a fault is of a kind that an absence causes. */
    public static boolean mayPass(CoordException fault) {
        return fault.code() == ErrorCode.UNAVAILABLE || fault.code() == ErrorCode.UNKNOWN;
    }

    /** Returns whether the store or the target cannot be reached now. */
    public boolean isAway() {
        try {
            session.read(Tx::now);
            parts.checkouts().freshTarget();
            return false;
        } catch (CoordException e) {
            return mayPass(e) && session.engine().isOpen();
        }
    }

    /** Repeats a step for as long as an absence fails it, or until {@code closing}. The step must be harmless to repeat. */
    public <T> T outlast(Supplier<T> step) {
        int triesLeft = TRIES_WHILE_REACHABLE;
        boolean told = false;
        for (Duration wait = FIRST_WAIT; ; wait = Collections.min(List.of(wait.multipliedBy(2), LONGEST_WAIT))) {
            try {
                return step.get();
            } catch (CoordException e) {
                if (!mayPass(e) || closing.isRaised()) {
                    throw e;
                }
                if (!isAway()) {
                    triesLeft--;
                } else if (!told) {
                    told = true;
                    LOG.warn(
                            "{} waits for the store or the remote to come back: {}",
                            session.caller().agent(),
                            e.getMessage());
                }
                if (triesLeft == 0 || closing.await(wait)) {
                    throw e;
                }
            }
        }
    }
}
