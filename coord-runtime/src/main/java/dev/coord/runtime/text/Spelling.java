package dev.coord.runtime.text;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a user probably meant. */
public final class Spelling {
    private static final int COMPARED_CHARS = 64;

    private Spelling() {}

    /** Returns the candidate that is fewest edits from what was typed. There must be one. */
    public static String nearest(String typed, Collection<String> candidates) {
        String start =
                typed.substring(0, Math.min(typed.length(), COMPARED_CHARS)).toLowerCase(Locale.ROOT);
        return Collections.min(
                candidates, Comparator.comparingInt(candidate -> edits(start, candidate.toLowerCase(Locale.ROOT))));
    }

    /** Returns the nearest candidate, if it is near enough to be a slip of the hand. */
    public static Optional<String> near(String typed, Collection<String> candidates) {
        return candidates.isEmpty() || typed.length() > COMPARED_CHARS
                ? Optional.empty()
                : Optional.of(nearest(typed, candidates))
                        .filter(best -> 2 * edits(typed.toLowerCase(Locale.ROOT), best.toLowerCase(Locale.ROOT))
                                < typed.length() + best.length());
    }

    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 2);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
