package dev.coord.testkit.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Draws moves from a seed. Each seed first draws its own temper: how often it switches, which faults it uses and how
 * often. Runs of one temper would all look alike, and many a bug needs a long calm between two moves.
 */
final class RandomDirector implements Director {
    private static final int[] SWITCHES_IN_1000 = {20, 60, 150, 300, 600};
    private static final int[] FAULTS_IN_1000 = {0, 15, 40, 100, 200, 350, 500};
    private static final int MOST_FAULTS = 5;

    /** Around the length of a store call, and just past core's own limits on a ticket, a request and a commit. */
    private static final long[] MICROS = {
        0, 50, 100, 150, 250, 500, 5_000, 1_100_000, 11_000_000, 31_000_000, 61_000_000
    };

    private static final long[] AROUND_EXPIRY_MICROS = {-1000, 0, 0, 1000, 1000, 20_000};

    private final SplittableRandom random;
    private final Supplier<List<Duration>> expiries;
    private final Supplier<List<Duration>> wakeUps;
    private final List<Fault> faults = new ArrayList<>();
    private final int switchRate;
    private final int faultRate;
    private int faultsLeft;

    /**
     * @param expiries gives the times from now at which something may run out
     * @param wakeUps gives the times from now at which a thread is due to wake
     */
    RandomDirector(long seed, Set<Fault> allowed, Supplier<List<Duration>> expiries, Supplier<List<Duration>> wakeUps) {
        this.wakeUps = wakeUps;
        this.expiries = expiries;
        random = new SplittableRandom(seed);
        switchRate = SWITCHES_IN_1000[below(SWITCHES_IN_1000.length)];
        faultRate = FAULTS_IN_1000[below(FAULTS_IN_1000.length)];
        faultsLeft = 1 + below(MOST_FAULTS);
        while (faults.isEmpty() && !allowed.isEmpty()) {
            for (Fault fault : Fault.values()) {
                // A seed keeps its schedule, so nothing is drawn for a fault that is not among the usual ones.
                if ((fault != Fault.SLEEP || allowed.contains(fault)) && below(2) == 0 && allowed.contains(fault)) {
                    faults.add(fault);
                }
            }
        }
    }

    @Override
    public @Nullable Move at(String process, int number, Point point, int options) {
        if (point == Point.CHOICE) {
            int answer = below(options);
            return answer == 0 ? null : new Move(process, number, null, answer);
        }
        int weight = point == Point.COMMIT || point == Point.STEP ? 1000 : 5000;
        if (faultsLeft > 0 && !faults.isEmpty() && below(weight) < faultRate) {
            Fault fault = faults.get(below(faults.size()));
            if (fault.canStrike(point)) {
                faultsLeft--;
                return new Move(process, number, fault, fault.lasts() ? micros(fault) : 0);
            }
        }
        return options > 0 && below(1000) < switchRate ? new Move(process, number, null, below(options)) : null;
    }

    /** Races happen where things coincide, so most faults end at an expiry, or just as another thread wakes. */
    private long micros(Fault fault) {
        int aim = below(fault == Fault.PAUSE || fault == Fault.SLEEP ? 5 : 8);
        List<Duration> ahead = aim < 2 ? expiries.get() : aim < 4 ? wakeUps.get() : List.of();
        if (ahead.isEmpty()) {
            return MICROS[below(MICROS.length)];
        }
        Duration target = ahead.get(below(ahead.size()));
        if (aim >= 2) {
            return target.toNanos() / 1000 + 50L * below(5);
        }
        long untilExpiry = target.plusNanos(999_999).toMillis() * 1000;
        return Math.max(0, untilExpiry + AROUND_EXPIRY_MICROS[below(AROUND_EXPIRY_MICROS.length)]);
    }

    /** Uses only {@code nextLong()}, whose sequence is the same on every JDK. */
    private int below(int bound) {
        return Math.floorMod(random.nextLong(), bound);
    }
}
