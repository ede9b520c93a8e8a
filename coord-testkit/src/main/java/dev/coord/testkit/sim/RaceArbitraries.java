package dev.coord.testkit.sim;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.providers.ArbitraryProvider;
import net.jqwik.api.providers.TypeUsage;

/**
 * jqwik's generators for a simulation. It finds this class by itself, so a property can ask for a {@link Schedule} or
 * for {@link AgentOperation}s with a bare {@code @ForAll}.
 */
public final class RaceArbitraries implements ArbitraryProvider {
    /** Creates the provider, as {@link java.util.ServiceLoader} does. */
    public RaceArbitraries() {}

    /** Returns schedules. jqwik does not shrink them, since {@link Simulation#check} does, knowing what each move did. */
    public static Arbitrary<Schedule> schedules() {
        return Arbitraries.randomValue(random -> Schedule.random(random.nextLong()));
    }

    /** Returns sets of faults, for {@link Simulation#withFaults}, which shrink to the faults that a bug needs. */
    public static Arbitrary<Set<Fault>> faults() {
        return Arbitraries.subsetOf(Fault.values());
    }

    /** Returns operations on two contested things of each kind, with times of a few seconds. */
    public static Arbitrary<AgentOperation> operations() {
        return Combinators.combine(
                        Arbitraries.of(AgentOperation.Kind.class),
                        Arbitraries.integers().between(0, 1),
                        Arbitraries.integers().between(1, 5).map(Duration::ofSeconds))
                .as(AgentOperation::new);
    }

    /** Returns a short list of operations for each of two or three actors. */
    public static Arbitrary<List<List<AgentOperation>>> scripts() {
        return operations().list().ofMinSize(1).ofMaxSize(8).list().ofMinSize(2).ofMaxSize(3);
    }

    @Override
    public boolean canProvideFor(TypeUsage type) {
        return type.isOfType(Schedule.class) || type.isOfType(AgentOperation.class);
    }

    @Override
    public Set<Arbitrary<?>> provideFor(TypeUsage type, SubtypeProvider subtypes) {
        return Set.of(type.isOfType(Schedule.class) ? schedules() : operations());
    }
}
