package dev.coord.testkit.sim;

import java.util.SplittableRandom;

/** One life of a process, from its start to its crash or its end. */
final class Life {
    /** The process of the scenario and its checks, where no move is made. */
    static final String WORLD = "(world)";

    /** The process of a commit that arrives late, where none is made either. */
    static final String NETWORK = "(network)";

    final String process;
    final SplittableRandom random;
    final Runnable afterCrash;

    /** Goes on from the life before, so that a move names one point of one life. */
    int points;

    long pausedUntil;
    long cutOffUntil;
    long sleptNanos;
    boolean ended;

    Life(String process, int points, long seed, Runnable afterCrash) {
        this.process = process;
        this.points = points;
        this.afterCrash = afterCrash;
        random = new SplittableRandom(
                new SplittableRandom(seed).nextLong() + ((long) process.hashCode() << 32) + points);
    }

    boolean takesMoves() {
        return !process.equals(WORLD) && !process.equals(NETWORK);
    }
}
