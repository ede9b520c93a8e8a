package dev.coord.core.lease;

import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Session;
import java.util.HexFormat;

/** A repeated request gets its first answer, which may be a grant under which something has run, or runs now. */
public final class OncePerGrant {
    private OncePerGrant() {}

    /** Of all who hold a grant through one request id, lets the first run something under it, and refuses the others. */
    public static Outcome<Token> claim(Session session, Token token) {
        String requestId = session.caller().requestId();
        if (requestId == null) {
            return Outcome.ok(token);
        }
        String mine = HexFormat.of().toHexDigits(session.engine().platform().random());
        String first = session.withRequestId("coord-launch-" + token)
                .request(Request.of("launch", String.class), tx -> Outcome.ok(mine))
                .orElseThrow();
        return first.equals(mine)
                ? Outcome.ok(token)
                : Outcome.refused(
                        ErrorCode.TOO_LATE,
                        "Something was already started under the request id " + requestId + ".",
                        "To run it again, give another id.");
    }
}
