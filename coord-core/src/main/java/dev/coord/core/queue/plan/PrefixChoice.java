package dev.coord.core.queue.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;

/**
 * Chooses which prefixes of a line of entries to check. Each entry is taken to be bad with the same chance, and the
 * prefixes cut the possible places of the first bad one into parts that are equally likely.
 *
 * @param length how many entries stand behind the longest prefix that is known to pass
 * @param lastFails whether all of them together are known to fail
 * @param badRate the chance that one entry is bad
 * @param maxBatch the most entries that one prefix may add to the one before it
 */
record PrefixChoice(int length, boolean lastFails, double badRate, int maxBatch) {
    /** Returns at most {@code free} further lengths, in order, beside those that are being checked. */
    List<Integer> choose(SortedSet<Integer> running, int free) {
        List<Span> spans = new ArrayList<>();
        int from = 0;
        for (int cut : running) {
            spans.add(new Span(from, cut, true));
            from = cut;
        }
        spans.add(new Span(from, length, lastFails));
        for (int slot = 0; slot < free; slot++) {
            spans.stream()
                    .filter(Span::hasRoom)
                    .max(Comparator.comparingDouble(Span::gain))
                    .ifPresent(span -> span.cuts++);
        }
        return spans.stream().flatMap(span -> span.lengths().stream()).toList();
    }

    private double passChance(int entries) {
        return Math.pow(1 - badRate, entries);
    }

    /** The lengths between two whose results are known or coming. An open span also holds "nothing is bad". */
    private final class Span {
        private final int from;
        private final int last;
        private final double chance;
        private int cuts;

        Span(int from, int to, boolean closed) {
            this.from = from;
            last = closed ? to - 1 : to;
            chance = passChance(from) - (closed ? passChance(to) : 0);
        }

        boolean hasRoom() {
            return from + cuts < last;
        }

        /** The information that one more cut adds. */
        double gain() {
            return chance * Math.log((cuts + 2.0) / (cuts + 1.0));
        }

        List<Integer> lengths() {
            List<Integer> lengths = new ArrayList<>();
            int previous = from;
            for (int cut = 1; cut <= cuts; cut++) {
                double wanted = passChance(from) - chance * cut / (cuts + 1);
                long ideal = Math.round(Math.log(wanted) / Math.log(1 - badRate));
                int furthest = Math.min(previous + maxBatch, last - (cuts - cut));
                previous = (int) Math.max(previous + 1, Math.min(ideal, furthest));
                lengths.add(previous);
            }
            return lengths;
        }
    }
}
