package dev.coord.runtime.work;

import dev.coord.CoordException;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.Token;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Session;
import java.util.HexFormat;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every command that runs under a grant needs before it starts, and after it has ended. */
public final class Wrapping {
    private static final Logger LOG = LoggerFactory.getLogger(Wrapping.class);

    private Wrapping() {}

    /**
     * A repeated request gets its first answer, which may be a grant under which a command has run, or runs now. Of all
     * who hold a grant through one request id, this refuses all but the first.
     */
    public static Optional<Refusal> refusalOfARepeat(Session session, Token token) {
        String requestId = session.caller().requestId();
        if (requestId == null) {
            return Optional.empty();
        }
        String mine = HexFormat.of().toHexDigits(session.engine().platform().random());
        String first = session.withRequestId("coord-launch-" + token)
                .request(Request.of("launch", String.class), tx -> Outcome.ok(mine))
                .orElseThrow();
        return first.equals(mine)
                ? Optional.empty()
                : Optional.of(Refusal.of(
                        ErrorCode.TOO_LATE,
                        "A command was already started under the request id " + requestId + ".",
                        "To run it again, give another id."));
    }

    /** Runs a release whose failure must not hide how the command ended. The grant then expires by itself. */
    public static void releaseIfPossible(Runnable release) {
        try {
            release.run();
        } catch (CoordException e) {
            LOG.warn("The grant could not be released, and stays until it expires. {}", e.getMessage());
        }
    }
}
