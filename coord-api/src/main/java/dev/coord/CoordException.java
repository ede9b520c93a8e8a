package dev.coord;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A fault. Its two subtypes say what became of the request: {@link NotAppliedException} and {@link OutcomeUnknownException}. */
public abstract sealed class CoordException extends RuntimeException
        permits NotAppliedException, OutcomeUnknownException {
    private final ErrorCode code;
    private final String hint;

    CoordException(ErrorCode code, String message, String hint, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.hint = hint;
    }

    /** Returns the kind of fault. */
    public ErrorCode code() {
        return code;
    }

    /** Returns what to do next. */
    public String hint() {
        return hint;
    }

    /** Returns a sentence that names the cause. */
    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
