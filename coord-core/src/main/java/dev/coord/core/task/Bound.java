package dev.coord.core.task;

import java.util.Optional;

/** The loops that cost runs without counting as failures, and how often a task may go round each before a person is asked. */
enum Bound {
    QUESTIONS(10, "has asked %d questions"),
    SPLITS(5, "was split %d times"),
    CONFLICTS(10, "was rejected for a conflict %d times"),
    LOSSES(10, "was lost or given up %d times while a worker ran it"),
    POSTPONEMENTS(20, "was put off %d times");

    /** How many splits may lie between a person's task and its smallest part. */
    static final int DEEPEST_SPLIT = 3;

    private final int most;
    private final String words;

    Bound(int most, String words) {
        this.most = most;
        this.words = words;
    }

    /** Returns the reason for parking a task that has gone round this often, if that is too often. */
    Optional<String> passedAt(int times) {
        return times > most
                ? Optional.of("It " + words.replace("%d", Integer.toString(times)) + ".")
                : Optional.empty();
    }
}
