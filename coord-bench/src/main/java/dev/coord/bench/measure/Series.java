package dev.coord.bench.measure;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What one side measured in each round. */
public record Series(String name, List<Double> rounds) {

    public double median() {
        List<Double> sorted = rounds.stream().sorted().toList();
        return (sorted.get(sorted.size() / 2) + sorted.get((sorted.size() - 1) / 2)) / 2;
    }

    /** Divides each round by the other side's same round, so that a slow minute of the machine cancels out. */
    public Series over(Series other) {
        return new Series(
                name + " / " + other.name,
                IntStream.range(0, rounds.size())
                        .mapToObj(i -> rounds.get(i) / other.rounds.get(i))
                        .toList());
    }

    /** Returns the median, with the lowest and the highest round. */
    public String withSpread() {
        return number(median()) + " (" + number(Collections.min(rounds)) + " to " + number(Collections.max(rounds))
                + ")";
    }

    static String number(double value) {
        return String.format(
                Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : value >= 0.1 ? "%.2f" : "%.3f", value);
    }
}
