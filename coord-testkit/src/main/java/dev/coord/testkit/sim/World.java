package dev.coord.testkit.sim;

import dev.coord.Agent;
import dev.coord.Coordinator;
import dev.coord.Limits;
import dev.coord.core.Coord;
import dev.coord.core.engine.Engine;
import dev.coord.event.Event;
import dev.coord.spi.Platform;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.Range;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Store;
import dev.coord.testkit.InMemoryStore;
import dev.coord.testkit.ManualClock;
import dev.coord.testkit.check.Invariant;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One run of a simulation, as its scenario sees it. The scenario adds actors and checks; then the actors run; then the
 * checks do. No fault touches the scenario's own calls or the checks'.
 *
 * <p>Only one thread runs at a time, so actors may share plain fields and collections.
 */
public final class World {
    /**
     * Code that sets a run up or judges it.
     *
     * <p>You may implement this interface: a later release adds only default methods.
     */
    @FunctionalInterface
    public interface Action {
        /** Runs, and fails the run if it throws. */
        void run() throws Exception;
    }

    /**
     * What core writes when it first uses a store. In a new store all first commits conflict over it, which hides other
     * races, so most runs start with it in place.
     */
    private static final List<Commit> FIRST_USE = firstUse();

    private static final int ONE_NEW_STORE_IN = 8;

    final long seed;
    final Scheduler scheduler;
    final Timeline timeline = new Timeline();
    private final Simulation.Settings settings;
    private final Store real;
    private final SimulatedStore store;
    private final Set<String> processes = new HashSet<>();
    private final List<Action> checks = new ArrayList<>();
    private final List<Event> log = new ArrayList<>();
    private @Nullable Coordinator observer;

    World(long seed, Simulation.Settings settings) {
        this.seed = seed;
        this.settings = settings;
        scheduler = new Scheduler(seed, timeline, settings.stepLimit(), settings.realPatience());
        real = new InMemoryStore(this::now, settings.traits());
        if (Math.floorMod(seed, ONE_NEW_STORE_IN) != ONE_NEW_STORE_IN - 1) {
            real.commit(FIRST_USE);
        }
        store = new SimulatedStore(real, scheduler, timeline);
    }

    /** Adds a process with one actor of the same name. */
    public SimulatedProcess actor(String name, Actor.Body body) {
        return process(name).actor(name, body);
    }

    /** Adds a process, whose name is made of letters, digits, dots and dashes. */
    public SimulatedProcess process(String name) {
        if (!Move.isName(name) || !processes.add(name)) {
            throw new IllegalArgumentException(
                    "A process needs a name of its own, of letters, digits, dots and dashes, not "
                            + Limits.quote(name));
        }
        return new SimulatedProcess(name, this);
    }

    /** Adds a check, which runs once every actor has ended or crashed and every late commit has arrived. */
    public void afterwards(Action check) {
        checks.add(check);
    }

    /** Adds checks of the event log, which run {@linkplain #afterwards afterwards}. */
    public void verify(Invariant... invariants) {
        for (Invariant invariant : invariants) {
            afterwards(() -> invariant.check(events()));
        }
    }

    /** Returns an agent for the scenario and its checks. */
    public Agent agent(String name) {
        if (observer == null) {
            observer = openCoordinator();
        }
        return observer.agent(name);
    }

    /** Returns the log as it is now. Looking takes no time, and is no point. */
    public List<Event> events() {
        long seen = log.isEmpty() ? 0 : log.get(log.size() - 1).seq();
        real.events(seen, Integer.MAX_VALUE).events().forEach(stored -> log.add(Engine.decode(stored)));
        return List.copyOf(log);
    }

    /** Returns the store, for code that opens its own coordinator. A call meets the faults of the caller's process. */
    public Store store() {
        return store;
    }

    /** Returns the simulated threads, time and chance. A thread belongs to the process that starts it. */
    public Platform platform() {
        return scheduler;
    }

    /** Returns the virtual time, which starts at {@link ManualClock#START}. */
    public Instant now() {
        return ManualClock.START.plusNanos(scheduler.elapsedNanos());
    }

    /**
     * Marks something that the caller is about to do, such as a write outside the store. Other actors may run first,
     * and the process may pause or crash. It then goes into the timeline.
     */
    public void step(String what) {
        scheduler.step(what);
    }

    /** Adds a line to the timeline, and lets nothing else happen. */
    public void note(String what) {
        timeline.note(scheduler.elapsedNanos(), scheduler.current(), what);
    }

    /** Lets virtual time pass for the caller. */
    public void sleep(Duration time) throws InterruptedException {
        long until = scheduler.elapsedNanos() + Limits.timeoutNanos(time);
        do {
            scheduler.progress();
            scheduler.park(until - scheduler.elapsedNanos());
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
        } while (scheduler.elapsedNanos() < until);
    }

    /** Lets the schedule pick a number below {@code options} for an actor. Shrinking tries 0, so make that the plain case. */
    public int choose(int options) {
        if (options < 1) {
            throw new IllegalArgumentException("A choice needs at least one option, not " + options);
        }
        return scheduler.choose(options);
    }

    /** Returns whether a fault has been injected so far, for a check that expects more of a run without one. */
    public boolean hasFaulted() {
        return scheduler.hasFaulted();
    }

    boolean hasProcess(String name) {
        return processes.contains(name);
    }

    Coordinator openCoordinator() {
        return settings.coordinators()
                .apply(Coord.builder(store).platform(scheduler))
                .open();
    }

    void run(Simulation.Scenario scenario, Schedule schedule) {
        List<Move> moves = schedule.moves();
        try {
            scenario.setUp(this);
            scheduler.play(
                    moves == null
                            ? new RandomDirector(seed, settings.faults(), store::expiries, scheduler::wakeUps)
                            : Director.following(moves));

            for (int i = 0; i < checks.size(); i++) {
                checks.get(i).run();
            }
        } catch (Halt e) {
            // The finding is already recorded.
        } catch (Exception | AssertionError e) {
            scheduler.fail(Finding.thrownBy("The scenario or a check", e));
        } finally {
            scheduler.shutDown();
        }
    }

    private static List<Commit> firstUse() {
        Store store = new InMemoryStore();
        try (Coordinator coordinator = Coord.open(store)) {
            coordinator.agent("first").events().append("FirstUse", Map.of());
            Commit.Builder commit = Commit.before(Instant.MAX);
            store.read(Read.of(Range.of("", 100))).pages().get(0).forEach(kept -> commit.put(kept.key(), kept.value()));
            return List.of(commit.build());
        }
    }
}
