package dev.coord;

import org.jspecify.annotations.Nullable;

/**
 * A reply was lost, and the store could not be asked what happened. The request may have taken effect, or may still.
 * Repeat it with {@link #requestId()}: it then takes effect once, and returns its first answer.
 */
public final class OutcomeUnknownException extends CoordException {
    private final String requestId;

    public OutcomeUnknownException(String requestId, String message, @Nullable Throwable cause) {
        super(ErrorCode.UNKNOWN, message, "Repeat the request with --request-id " + requestId, cause);
        this.requestId = requestId;
    }

    private OutcomeUnknownException(String message) {
        super(ErrorCode.UNKNOWN, message, "See whether it did before you try again.", null);
        this.requestId = "";
    }

    /** A write to an outside system, which knows no request ids, got no clear answer. Its request id is empty. */
    public static OutcomeUnknownException ofOutsideWrite(String message) {
        return new OutcomeUnknownException(message);
    }

    /** Returns the id with which to repeat the request. */
    public String requestId() {
        return requestId;
    }
}
