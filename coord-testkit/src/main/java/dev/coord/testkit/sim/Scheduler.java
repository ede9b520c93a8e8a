package dev.coord.testkit.sim;

import dev.coord.spi.Platform;
import dev.coord.testkit.ManualClock;
import dev.coord.testkit.repository.Machine;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes one turn among the fibers of a run, and keeps its time. There is no scheduling thread: the fiber that has the
 * turn picks the next and wakes it, so a point with no switch costs almost nothing. The caller's own thread is the fiber
 * that sets the run up and judges it.
 */
final class Scheduler implements Platform, Machine {
    private static final int REUSED_CARRIERS = 64;
    private static final long HORIZON_NANOS = Duration.ofDays(365).toNanos();
    private static final int LOOKS_FOR_A_HANG = 20;

    final Fiber main;
    private final Timeline timeline;
    private final int stepLimit;
    private final Duration realPatience;
    private final List<Fiber> fibers = new ArrayList<>();
    private final List<Carrier> carriers = new ArrayList<>();
    private final List<Move> moves = new ArrayList<>();
    private Director director = Director.following(List.of());
    private Fiber current;
    private long now;
    private long tickets;
    private int steps;
    private int lastProgressStep;
    private boolean faulted;
    private boolean awaitingActors;
    private boolean over;
    private volatile boolean abandoned;
    private @Nullable Finding finding;

    Scheduler(long seed, Timeline timeline, int stepLimit, Duration realPatience) {
        this.timeline = timeline;
        this.stepLimit = stepLimit;
        this.realPatience = realPatience;
        Life world = new Life(Life.WORLD, 0, seed, () -> {});
        main = new Fiber(this, world, "world", Fiber.Role.SERVICE, Thread.currentThread(), () -> {});
        main.begun = true;
        fibers.add(main);
        current = main;
    }

    /** Returns the time since the run began. */
    long elapsedNanos() {
        return now;
    }

    @Override
    public long nanoTime() {
        return now - current.life.sleptNanos;
    }

    @Override
    public Instant wallTime() {
        return ManualClock.START.plusNanos(now);
    }

    /** A sleep wakes its process's threads, so that they need not poll. */
    @Override
    public void parkWatchingWallTime(long nanos) {
        park(nanos);
    }

    @Override
    public long random() {
        return current().life.random.nextLong();
    }

    @Override
    public Thread start(String name, Runnable body) {
        Life life = current().life;
        return spawn(life, life.process + "/" + name.replace("coord-", ""), Fiber.Role.BACKGROUND, body).thread;
    }

    @Override
    public void park(long nanos) {
        Fiber me = current();
        if (me.permit || me.thread.isInterrupted()) {
            me.permit = false;
            count();
            return;
        }
        me.parked = true;
        me.lastParkStep = steps;
        suspend(nanos);
        me.parked = false;
        me.permit = false;
        point(Point.WAKE);
    }

    @Override
    public void unpark(Thread thread) {
        Fiber fiber = thread instanceof Carrier carrier ? carrier.fiber() : thread.equals(main.thread) ? main : null;
        if (fiber != null && fiber.scheduler == this) {
            unpark(fiber);
        }
    }

    void unpark(Fiber fiber) {
        fiber.permit = true;
        if (fiber.parked && fiber.readyAt > now) {
            queue(fiber, now);
        }
    }

    /** Returns the fiber that calls. */
    Fiber current() {
        if (over || abandoned) {
            throw new Halt();
        }
        if (!current.thread.equals(Thread.currentThread())) {
            throw new IllegalStateException("A thread that the simulator did not start has called into it. "
                    + "Start threads with the world's platform, or make them actors.");
        }
        return current;
    }

    Fiber spawn(Life life, String name, Fiber.Role role, Runnable body) {
        boolean reusable = carriers.size() < REUSED_CARRIERS;
        Carrier carrier = Carrier.take(reusable);
        if (reusable) {
            carriers.add(carrier);
        }
        Fiber fiber = new Fiber(this, life, name, role, carrier, body);
        queue(fiber, now);
        fibers.add(fiber);
        carrier.carry(fiber);
        return fiber;
    }

    /** Lets the schedule move, and returns the move if it is one for the caller to carry out. */
    @Nullable
    Move point(Point point) {
        Fiber me = current();
        count();
        int others = 0;
        for (Fiber fiber : fibers) {
            others += fiber != me && fiber.runsAt() <= now ? 1 : 0;
        }
        Move move = direct(me, point, others);
        if (move == null) {
            return null;
        }
        Fault fault = move.fault();
        if (fault == null) {
            List<Fiber> ready = new ArrayList<>(fibers);
            ready.removeIf(fiber -> fiber == me || fiber.runsAt() > now);
            queue(me, now);
            switchTo(ready.get((int) (move.amount() % ready.size())));
            return null;
        }
        faulted = true;
        timeline.fault(now, me, move);
        switch (fault) {
            case PAUSE -> {
                me.life.pausedUntil = now + move.nanos();
                suspend(0);
            }
            case SLEEP -> {
                me.life.pausedUntil = now + move.nanos();
                me.life.sleptNanos += move.nanos();
                fibers.stream().filter(fiber -> fiber.life == me.life).forEach(this::unpark);
                suspend(0);
            }
            case STALL -> suspend(move.nanos());
            case PARTITION -> me.life.cutOffUntil = now + move.nanos();
            case CRASH -> {
                me.life.ended = true;
                me.life.afterCrash.run();
                suspend(0);
            }
            default -> {
                return move;
            }
        }
        return null;
    }

    int choose(int options) {
        Fiber me = current();
        count();
        Move move = direct(me, Point.CHOICE, options);
        return move == null ? 0 : (int) (move.amount() % options);
    }

    /** Gives the turn away for a time that nothing cuts short. */
    void suspend(long nanos) {
        queue(current(), nanos > HORIZON_NANOS ? Fiber.NEVER : now + Math.max(0, nanos));
        switchTo(next());
    }

    /** Returns how far off each wake-up of the coming hour is. */
    List<Duration> wakeUps() {
        return fibers.stream()
                .map(fiber -> Duration.ofNanos(fiber.runsAt() - now))
                .filter(left -> left.toNanos() > 0 && left.toHours() == 0)
                .toList();
    }

    void elapse(long nanos) {
        now += nanos;
    }

    @Override
    public void step(String what) {
        point(Point.STEP);
        progress();
        timeline.note(now, current(), what);
    }

    @Override
    public BooleanSupplier callerLives() {
        Life life = current().life;
        return () -> !life.ended;
    }

    /** Notes something that a deadlocked run does not do. */
    void progress() {
        lastProgressStep = steps;
    }

    /** Runs the actors under a director, and returns when they have all ended. Nothing is disturbed afterwards. */
    void play(Director newDirector) {
        director = newDirector;
        awaitingActors = true;
        suspend(Fiber.NEVER);
        director = Director.following(List.of());
    }

    /** Ends the run with its first finding. */
    void fail(Finding found) {
        if (!over) {
            over = true;
            finding = found;
        }
    }

    /** Unwinds the fibers that are left, one at a time. */
    void shutDown() {
        over = true;
        if (!abandoned) {
            Fiber next = next();
            if (next != main) {
                handOver(main, next);
            }
        }
        if (!abandoned) {
            carriers.forEach(Carrier::release);
        }
    }

    void run(Fiber me, Runnable body) {
        try {
            resume(me);
            point(Point.WAKE);
            body.run();
        } catch (Halt e) {
            // The run is over.
        } catch (RuntimeException | Error e) {
            fail(Finding.thrownBy(me.name, e));
        }
        if (!abandoned) {
            fibers.remove(me);
            if (me.role != Fiber.Role.BACKGROUND) {
                progress();
                me.life.ended |= fibers.stream().noneMatch(f -> f.life == me.life && f.role != Fiber.Role.BACKGROUND);
            }
            current = next();
            current.giveTurn();
        }
    }

    boolean isAbandoned() {
        return abandoned;
    }

    boolean hasFaulted() {
        return faulted;
    }

    int steps() {
        return steps;
    }

    List<Move> moves() {
        return moves;
    }

    @Nullable
    Finding finding() {
        return finding;
    }

    private @Nullable Move direct(Fiber me, Point point, int options) {
        Move move = me.life.takesMoves() ? director.at(me.life.process, me.life.points++, point, options) : null;
        if (move != null) {
            moves.add(move);
        }
        return move;
    }

    private void count() {
        if (++steps > stepLimit) {
            failStuck("after " + stepLimit + " steps", lastProgressStep < steps / 2, steps / 2);
            throw new Halt();
        }
    }

    private void queue(Fiber fiber, long readyAt) {
        fiber.readyAt = readyAt;
        fiber.ticket = tickets++;
    }

    /** Returns the fiber that has waited longest, moving time on if none can run yet. */
    private Fiber next() {
        if (over) {
            for (Fiber fiber : fibers) {
                if (fiber != main && (fiber.begun || !carriers.contains(fiber.thread))) {
                    return fiber;
                }
            }
            return main;
        }
        Fiber first = main;
        boolean actorsLeft = false;
        for (Fiber fiber : fibers) {
            actorsLeft |= fiber.role == Fiber.Role.ACTOR && !fiber.life.ended;
            if (fiber.runsAt() < first.runsAt() || (fiber.runsAt() == first.runsAt() && fiber.ticket < first.ticket)) {
                first = fiber;
            }
        }
        if (awaitingActors && !actorsLeft) {
            awaitingActors = false;
            return main;
        }
        if (first.runsAt() > HORIZON_NANOS) {
            failStuck("and no thread can run again", true, 0);
            return next();
        }
        now = Math.max(now, first.runsAt());
        return first;
    }

    private void switchTo(Fiber next) {
        Fiber me = current;
        if (next != me) {
            handOver(me, next);
        }
        resume(me);
    }

    private void resume(Fiber me) {
        if (over || abandoned) {
            throw new Halt();
        }
        if (me.interrupted) {
            me.interrupted = false;
            Thread.currentThread().interrupt();
        }
    }

    private void handOver(Fiber me, Fiber next) {
        me.interrupted |= Thread.interrupted();
        current = next;
        next.giveTurn();
        if (me == main) {
            watchUntilMainsTurn();
            return;
        }
        while (!me.takeTurn() && !abandoned) {
            LockSupport.park(this);
        }
    }

    /**
     * Counts looks, so that a machine that sleeps is not taken for a hang, and times each, since a park returns at once
     * for as long as another thread is descheduled in the middle of an unpark.
     */
    private void watchUntilMainsTurn() {
        long interval = realPatience.toNanos() / LOOKS_FOR_A_HANG;
        long lastLook = System.nanoTime();
        int seen = -1;
        int looks = 0;
        while (!main.takeTurn() && !abandoned) {
            if (System.nanoTime() - lastLook >= interval) {
                lastLook = System.nanoTime();
                looks = seen == steps ? looks + 1 : 0;
                seen = steps;
            }
            if (looks > LOOKS_FOR_A_HANG || Thread.currentThread().isInterrupted()) {
                abandon();
            } else {
                LockSupport.parkNanos(this, interval);
            }
        }
    }

    /** Gives up on a fiber that keeps the turn. The others unwind all at once, which may free it. */
    private void abandon() {
        Fiber stuck = current;
        fail(Finding.outOfReach(stuck));
        abandoned = true;
        for (Object fiber : fibers.toArray()) {
            if (fiber instanceof Fiber other && other != main) {
                LockSupport.unpark(other.thread);
            }
        }
        stuck.thread.interrupt();
    }

    private void failStuck(String when, boolean stillForLong, int sinceStep) {
        List<Fiber> unfinished = fibers.stream()
                .filter(fiber -> awaitingActors ? fiber.role == Fiber.Role.ACTOR && !fiber.life.ended : fiber == main)
                .toList();
        boolean allWait = unfinished.stream().allMatch(fiber -> fiber.parked || fiber.lastParkStep >= sinceStep);
        fail(Finding.stuck(stillForLong && allWait, when, unfinished));
    }
}
