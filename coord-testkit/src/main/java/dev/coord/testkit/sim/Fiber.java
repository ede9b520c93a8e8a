package dev.coord.testkit.sim;

import java.util.concurrent.locks.LockSupport;

/** One simulated thread. Its fields belong to whichever fiber has the turn. */
final class Fiber {
    static final long NEVER = Long.MAX_VALUE;

    /** What the run makes of a fiber. */
    enum Role {
        /** The run lasts until it ends. */
        ACTOR,
        /** It keeps its process alive, and the run does not wait for it. */
        SERVICE,
        /** It ends with its process. */
        BACKGROUND
    }

    final Scheduler scheduler;
    final Life life;
    final String name;
    final Role role;
    final Thread thread;
    private final Runnable body;

    long readyAt;
    long ticket;
    boolean begun;
    boolean parked;
    boolean permit;
    boolean interrupted;
    int lastParkStep = -1;
    private volatile boolean turn;

    Fiber(Scheduler scheduler, Life life, String name, Role role, Thread thread, Runnable body) {
        this.scheduler = scheduler;
        this.life = life;
        this.name = name;
        this.role = role;
        this.thread = thread;
        this.body = body;
    }

    /** Returns the first time at which it can run. */
    long runsAt() {
        return life.ended ? NEVER : Math.max(readyAt, life.pausedUntil);
    }

    void giveTurn() {
        turn = true;
        LockSupport.unpark(thread);
    }

    boolean takeTurn() {
        if (!turn) {
            return false;
        }
        turn = false;
        return true;
    }

    void run() {
        begun = true;
        scheduler.run(this, body);
    }
}
