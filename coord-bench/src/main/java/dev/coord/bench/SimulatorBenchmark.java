package dev.coord.bench;

import dev.coord.testkit.check.Invariant;
import dev.coord.testkit.sim.Simulation;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Counts the schedules a second that one thread explores, for three actors that each take one mutex, under all faults. */
public final class SimulatorBenchmark {
    private static final int WARM_UP_ROUNDS = 4;
    private static final int ROUNDS = 5;

    private SimulatorBenchmark() {}

    /** Runs it. The argument is the number of schedules in a round, 3,000 unless given. */
    public static void main(String[] args) {
        int schedules = args.length > 0 ? Integer.parseInt(args[0]) : 3000;
        Simulation simulation = Simulation.of(world -> {
            for (String name : List.of("alice", "bob", "carol")) {
                world.actor(
                        name,
                        me -> me.agent()
                                .mutex("deploy")
                                .lock(Duration.ofSeconds(20), Duration.ofSeconds(5))
                                .toOptional()
                                .ifPresent(lease -> {
                                    me.step("deploys");
                                    lease.close();
                                }));
            }
            world.verify(Invariant.mutualExclusion(), Invariant.risingTokens(), Invariant.gaplessLog());
        });
        double[] rates = new double[WARM_UP_ROUNDS + ROUNDS];
        for (int round = 0; round < rates.length; round++) {
            long start = System.nanoTime();
            simulation.explore((long) round * schedules, schedules);
            rates[round] = schedules * 1e9 / (double) (System.nanoTime() - start);
        }
        double[] warm = Arrays.stream(rates).skip(WARM_UP_ROUNDS).sorted().toArray();
        System.out.printf(
                Locale.ROOT,
                "%.0f schedules a second (median of %d rounds, %.0f to %.0f; %.0f in the first round of a cold JVM)%n",
                warm[ROUNDS / 2],
                ROUNDS,
                warm[0],
                warm[ROUNDS - 1],
                rates[0]);
    }
}
