package dev.coord.testkit.sim;

/** What the simulator can do to a process. */
public enum Fault {
    /** All its threads stop for a while, often until just past an expiry. */
    PAUSE,
    /** One of its threads is held up for a while, as by a slow store, and the others go on. */
    STALL,
    /** It dies, and no {@code finally} block of it has any effect. */
    CRASH,
    /** One call fails before it reaches the store, and the caller is told so. */
    FAILURE,
    /** A commit never reaches the store, and its outcome is unknown. */
    LOST_REQUEST,
    /** A commit is judged, and its outcome is unknown. */
    LOST_REPLY,
    /** A commit's outcome is unknown, and it reaches the store later. */
    LATE_COMMIT,
    /** It cannot reach the store for a while. */
    PARTITION;

    boolean lasts() {
        return this == PAUSE || this == STALL || this == LATE_COMMIT || this == PARTITION;
    }

    boolean canStrike(Point point) {
        return switch (this) {
            case PAUSE, STALL, CRASH, PARTITION -> point != Point.CHOICE;
            case FAILURE -> point == Point.READ || point == Point.COMMIT;
            case LOST_REQUEST, LOST_REPLY, LATE_COMMIT -> point == Point.COMMIT;
        };
    }
}
