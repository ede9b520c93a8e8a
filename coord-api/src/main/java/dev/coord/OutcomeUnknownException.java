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

    /** Returns the id with which to repeat the request. */
    public String requestId() {
        return requestId;
    }
}
