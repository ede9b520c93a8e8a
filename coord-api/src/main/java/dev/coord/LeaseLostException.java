package dev.coord;

import org.jspecify.annotations.Nullable;

/**
 * A body ran to its end, but its lease ended first, so another holder may have acted beside it. The code is {@code
 * stale-token}. Do not simply run the body again: it has had its effects.
 */
public final class LeaseLostException extends CoordException {
    private final transient @Nullable Object result;

    public LeaseLostException(Refusal loss, @Nullable Object result) {
        super(
                ErrorCode.STALE_TOKEN,
                "The lease was lost while its body ran. " + loss.message(),
                "Check what the body did: another holder may have acted meanwhile.",
                null);
        this.result = result;
    }

    /** Returns what the body returned. */
    public @Nullable Object result() {
        return result;
    }
}
