package dev.coord;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A fault. Its subtype says what became of the request: it had no effect ({@link NotAppliedException}), it may have had
 * ({@link OutcomeUnknownException}), or its body ran without the lease that should have guarded it ({@link
 * LeaseLostException}).
 */
public abstract sealed class CoordException extends RuntimeException
        permits LeaseLostException, NotAppliedException, OutcomeUnknownException {
    private final ErrorCode code;
    private final String hint;
    private final transient @Nullable Remedy remedy;

    CoordException(ErrorCode code, String message, String hint, @Nullable Throwable cause) {
        this(code, message, hint, null, cause);
    }

    CoordException(ErrorCode code, String message, String hint, @Nullable Remedy remedy, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
        this.hint = hint;
        this.remedy = remedy;
    }

    /** Returns the kind of fault. */
    public ErrorCode code() {
        return code;
    }

    /** Returns what to do next. */
    public String hint() {
        return hint;
    }

    /** Returns the operation that the hint calls for, if it is one. */
    public @Nullable Remedy remedy() {
        return remedy;
    }

    /** Returns a sentence that names the cause. */
    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
