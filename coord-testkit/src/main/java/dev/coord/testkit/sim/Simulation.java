package dev.coord.testkit.sim;

import static java.util.Objects.requireNonNullElse;

import dev.coord.NotAppliedException;
import dev.coord.core.Coord;
import dev.coord.spi.store.StoreTraits;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Races ordinary blocking code against the real core, one thread at a time, on virtual time, under injected faults.
 *
 * <pre>{@code
 * Simulation.of(world -> {
 *   for (String name : List.of("alice", "bob")) {
 *     world.actor(name, me -> me.agent().mutex("deploy").lock(WAIT, TTL).toOptional().ifPresent(Lease::close));
 *   }
 *   world.verify(Invariant.mutualExclusion(), Invariant.risingTokens());
 * }).explore(1000);
 * }</pre>
 *
 * <p>A run depends on nothing but its {@link Schedule}, provided that the scenario makes its state afresh each time and
 * takes time, threads and chance only from its {@link World}. A simulation is immutable, and safe for many threads.
 */
public final class Simulation {
    /** The system property that replaces the count given to {@link #explore(int)}. */
    public static final String SCHEDULES = "coord.schedules";

    /** The system property that gives the first seed of {@link #explore(int)}, in place of 1. */
    public static final String FIRST_SEED = "coord.seed";

    /**
     * Sets up one run.
     *
     * <p>You may implement this interface: a later release adds only default methods.
     */
    @FunctionalInterface
    public interface Scenario {
        /** Makes the run's state, and adds its actors and checks. It is called once for each run. */
        void setUp(World world) throws Exception;
    }

    record Settings(
            Set<Fault> faults,
            StoreTraits traits,
            UnaryOperator<Coord.Builder> coordinators,
            int stepLimit,
            Duration realPatience) {}

    private final Scenario scenario;
    private final Settings s;

    private Simulation(Scenario scenario, Settings settings) {
        this.scenario = scenario;
        this.s = settings;
    }

    /** Returns a simulation with every fault, on a store with the default traits. */
    public static Simulation of(Scenario scenario) {
        return new Simulation(
                scenario,
                new Settings(
                        EnumSet.complementOf(EnumSet.of(Fault.SLEEP)),
                        StoreTraits.DEFAULT,
                        builder -> builder,
                        50_000,
                        Duration.ofSeconds(60)));
    }

    /** Returns this simulation with only these faults; with none, only the order of threads varies. */
    public Simulation withFaults(Fault... faults) {
        return withFaults(List.of(faults));
    }

    /** Returns this simulation with only these faults. */
    public Simulation withFaults(Collection<Fault> faults) {
        return with(new Settings(Set.copyOf(faults), s.traits, s.coordinators, s.stepLimit, s.realPatience));
    }

    /** Returns this simulation on a store with other traits. Core takes other paths where reads are costly. */
    public Simulation withTraits(StoreTraits traits) {
        return with(new Settings(s.faults, traits, s.coordinators, s.stepLimit, s.realPatience));
    }

    /** Returns this simulation with other settings for each process's coordinator. */
    public Simulation withCoordinators(UnaryOperator<Coord.Builder> configure) {
        return with(new Settings(s.faults, s.traits, configure, s.stepLimit, s.realPatience));
    }

    /** Returns this simulation with another number of points, in place of 50,000, after which a run counts as endless. */
    public Simulation withStepLimit(int points) {
        return with(new Settings(s.faults, s.traits, s.coordinators, points, s.realPatience));
    }

    /** Returns this simulation with another real time, in place of a minute, for a thread to reach its next point. */
    public Simulation withRealPatience(Duration time) {
        return with(new Settings(s.faults, s.traits, s.coordinators, s.stepLimit, time));
    }

    /**
     * Checks the schedules of the seeds 1 to {@code schedules}. For a long run, the system properties {@value
     * #SCHEDULES} and {@value #FIRST_SEED} replace both numbers.
     *
     * @throws RaceFound at the first that fails
     */
    public void explore(int schedules) {
        explore(
                Long.parseLong(System.getProperty(FIRST_SEED, "1")),
                Long.parseLong(System.getProperty(SCHEDULES, Integer.toString(schedules))));
    }

    /**
     * Checks the schedules of consecutive seeds.
     *
     * @throws RaceFound at the first that fails
     */
    public void explore(long firstSeed, long schedules) {
        if (schedules < 1) {
            throw new IllegalArgumentException("Exploring takes at least one schedule, not " + schedules);
        }
        for (long i = 0; i < schedules; i++) {
            check(Schedule.random(firstSeed + i));
        }
    }

    /**
     * Runs one schedule, and shrinks it if it fails.
     *
     * @throws RaceFound if it fails
     */
    public void check(Schedule schedule) {
        Run run = run(schedule);
        if (run.finding().isPresent()) {
            throw new RaceFound(Shrinker.shrink(this, run), schedule);
        }
    }

    /**
     * Runs a seed or a pasted schedule exactly as it is.
     *
     * @throws RaceFound if it fails
     */
    public Run replay(String schedule) {
        Schedule parsed = Schedule.parse(schedule);
        World world = play(parsed);
        Run run = new Run(world);
        for (Move move : requireNonNullElse(parsed.moves(), List.<Move>of())) {
            if (run.finding().isEmpty() && !world.hasProcess(move.process())) {
                throw new IllegalArgumentException("The schedule has the move " + move
                        + ", but the scenario has no process " + move.process() + ", so this replay shows nothing");
            }
        }
        if (run.finding().isPresent()) {
            throw new RaceFound(run, run.schedule());
        }
        return run;
    }

    /** Runs one schedule, and returns what happened, whether it passed or not. */
    public Run run(Schedule schedule) {
        return new Run(play(schedule));
    }

    private World play(Schedule schedule) {
        World world = new World(schedule.seed(), s);
        world.run(scenario, schedule);
        if (Thread.currentThread().isInterrupted()) {
            throw NotAppliedException.interrupted("simulating the schedule " + schedule);
        }
        return world;
    }

    private Simulation with(Settings settings) {
        return new Simulation(scenario, settings);
    }
}
