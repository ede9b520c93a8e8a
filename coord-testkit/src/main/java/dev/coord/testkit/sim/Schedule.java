package dev.coord.testkit.sim;

import dev.coord.Limits;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that decides how a simulation runs. Its {@link #toString()} can be pasted into {@link Simulation#replay}.
 *
 * <p>A schedule is either a seed, from which moves are drawn as the run goes, or a seed with the list of its moves, such
 * as {@code 42:alice@3=pause/30001ms,bob@5=lost-reply}. The seed also feeds the random numbers of the platform.
 */
public final class Schedule {
    private final long seed;
    private final @Nullable List<Move> moves;

    Schedule(long seed, @Nullable List<Move> moves) {
        this.seed = seed;
        this.moves = moves == null ? null : List.copyOf(moves);
    }

    /** Returns the schedule that draws its switches and faults from a seed. */
    public static Schedule random(long seed) {
        return new Schedule(seed, null);
    }

    /** Returns the schedule with no move: each thread runs until it has to wait, and nothing fails. */
    public static Schedule calm() {
        return new Schedule(0, List.of());
    }

    /**
     * Reads what {@link #toString()} wrote.
     *
     * @throws IllegalArgumentException if it is anything else
     */
    public static Schedule parse(String text) {
        String[] parts = text.replaceAll("\\s", "").split(":", 2);
        long seed;
        try {
            seed = Long.parseLong(parts[0]);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("A schedule starts with its seed, unlike " + Limits.quote(text), e);
        }
        if (parts.length == 1) {
            return random(seed);
        }
        return new Schedule(
                seed,
                parts[1].isEmpty()
                        ? List.of()
                        : Stream.of(parts[1].split(",", -1)).map(Move::parse).toList());
    }

    /** Returns how many moves it lists; none if it is only a seed. */
    public int size() {
        return moves == null ? 0 : moves.size();
    }

    long seed() {
        return seed;
    }

    @Nullable
    List<Move> moves() {
        return moves;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Schedule that && seed == that.seed && Objects.equals(moves, that.moves);
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return moves == null
                ? Long.toString(seed)
                : moves.stream().map(Move::toString).collect(Collectors.joining(",", seed + ":", ""));
    }
}
