package dev.coord;

import java.util.Locale;

/** Why a request was refused or failed. The command line prints {@link #code()} and exits with {@link #exitStatus()}. */
public enum ErrorCode {
    /** A bug in coord. */
    INTERNAL(1),
    /** Wrong usage, input or configuration. */
    INVALID(2),
    /** The request names something that does not exist. */
    NOT_FOUND(2),
    /** Somebody else holds it. */
    HELD(3),
    /** It overlaps a claim, and one of the two is exclusive. */
    OVERLAP(3),
    /** The token is not that of the live grant. */
    STALE_TOKEN(3),
    /** Something else must happen first, such as the landing of a dependency. */
    BLOCKED(3),
    /** No task can be started now. */
    NOTHING_READY(3),
    /** The value is not at the expected version. */
    VERSION_CONFLICT(3),
    /** Going on would lose work, or leave it behind. */
    WOULD_LOSE_WORK(3),
    /** It has already happened, or can no longer be stopped. */
    TOO_LATE(3),
    /** The merge queue rejected the change. */
    REJECTED(3),
    /** The merge queue is paused. */
    PAUSED(3),
    /** A merge stopped at conflicting files. */
    CONFLICT(3),
    /** The branch adds nothing to the target. */
    NOTHING_TO_SUBMIT(3),
    /** A rule or a setting forbids it. */
    NOT_ALLOWED(3),
    /** The outcome is not known yet. */
    UNKNOWN(4),
    /** The thread was interrupted while it waited. */
    INTERRUPTED(4),
    /** The store or the repository cannot be reached. */
    UNAVAILABLE(5),
    /** The store or the repository is damaged. */
    DAMAGED(5);

    private final int exitStatus;

    ErrorCode(int exitStatus) {
        this.exitStatus = exitStatus;
    }

    /** Returns the name as it appears in JSON, such as {@code stale-token}. */
    public String code() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the status with which the command line exits. */
    public int exitStatus() {
        return exitStatus;
    }
}
