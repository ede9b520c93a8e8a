package dev.coord.testkit.sim;

import dev.coord.spi.Platform;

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
    PARTITION,
    /**
     * Its machine sleeps for a while: all its threads stop, and so does its {@link Platform#nanoTime()}. It is injected only
     * when it is {@linkplain Simulation#withFaults asked for}.
     */
    SLEEP;

    boolean lasts() {
        return this == PAUSE || this == STALL || this == LATE_COMMIT || this == PARTITION || this == SLEEP;
    }

    boolean canStrike(Point point) {
        return switch (this) {
            case PAUSE, SLEEP, STALL, CRASH, PARTITION -> point != Point.CHOICE;
            case FAILURE -> point == Point.READ || point == Point.COMMIT;
            case LOST_REQUEST, LOST_REPLY, LATE_COMMIT -> point == Point.COMMIT;
        };
    }
}
