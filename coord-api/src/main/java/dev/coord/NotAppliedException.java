package dev.coord;

import org.jspecify.annotations.Nullable;

/** The request failed, and certainly did not take effect. */
public sealed class NotAppliedException extends CoordException permits RefusedException {
    NotAppliedException(ErrorCode code, String message, String hint, @Nullable Throwable cause) {
        super(code, message, hint, cause);
    }

    NotAppliedException(Refusal reason, @Nullable Throwable cause) {
        super(reason.code(), reason.message(), reason.hint(), reason.remedy(), cause);
    }

    /** Returns a fault of any kind that an operation can remedy. */
    public static NotAppliedException of(ErrorCode code, String message, Remedy remedy, @Nullable Throwable cause) {
        return new NotAppliedException(Refusal.of(code, message, remedy), cause);
    }

    /** The request names something that does not exist, and an operation helps to find what does. */
    public static NotAppliedException notFound(String message, Remedy remedy) {
        return of(ErrorCode.NOT_FOUND, message, remedy, null);
    }

    /** The usage, input or configuration is wrong. */
    public static NotAppliedException invalid(String message, String hint) {
        return new NotAppliedException(ErrorCode.INVALID, message, hint, null);
    }

    /** The request names something that does not exist. */
    public static NotAppliedException notFound(String message, String hint) {
        return new NotAppliedException(ErrorCode.NOT_FOUND, message, hint, null);
    }

    /** The store or the repository cannot be reached; a later try may work. */
    public static NotAppliedException unavailable(String message, String hint, @Nullable Throwable cause) {
        return new NotAppliedException(ErrorCode.UNAVAILABLE, message, hint, cause);
    }

    /** The store or the repository is damaged, or was written by a newer release. */
    public static NotAppliedException damaged(String message, String hint, @Nullable Throwable cause) {
        return new NotAppliedException(ErrorCode.DAMAGED, message, hint, cause);
    }

    /** The thread was interrupted. Sets its interrupt flag, so that the flag survives the exception. */
    public static NotAppliedException interrupted(String whileDoing) {
        Thread.currentThread().interrupt();
        return new NotAppliedException(
                ErrorCode.INTERRUPTED,
                "Interrupted while " + whileDoing + ".",
                "Try again if it is still wanted.",
                null);
    }
}
