package dev.coord.core.pattern;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Expands choices. A brace that is unmatched, or holds no comma of its own, is an ordinary character. */
final class Braces {
    static final int EXPANDED_CHARS = 32 * 1024;

    private Braces() {}

    static List<String> expand(String pattern) {
        Set<String> done = new LinkedHashSet<>();
        Deque<String> open = new ArrayDeque<>(List.of(pattern));
        int count = 0;
        int chars = 0;
        while (!open.isEmpty()) {
            String text = open.pop();
            List<Integer> marks = firstChoice(text);
            if (marks.isEmpty()) {
                done.add(text);
                count++;
                chars += text.length();
            }
            for (int i = marks.size() - 1; i > 0; i--) {
                open.push(text.substring(0, marks.get(0))
                        + text.substring(marks.get(i - 1) + 1, marks.get(i))
                        + text.substring(marks.get(marks.size() - 1) + 1));
            }
            if (count > Limits.PATTERNS || chars > EXPANDED_CHARS) {
                throw NotAppliedException.invalid(
                        "The braces in " + Limits.quote(pattern) + " expand to more than " + Limits.PATTERNS
                                + " paths or " + EXPANDED_CHARS + " characters.",
                        "Use a wildcard, or claim the directory.");
            }
        }
        return List.copyOf(done);
    }

    /** Returns where the first choice to close has its opening brace, its commas and its closing brace. */
    private static List<Integer> firstChoice(String text) {
        Deque<List<Integer>> open = new ArrayDeque<>();
        List<Integer> outermost = List.of();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '{') {
                open.push(new ArrayList<>(List.of(i)));
            } else if (c == ',' && !open.isEmpty()) {
                open.getFirst().add(i);
            } else if (c == '}' && !open.isEmpty()) {
                List<Integer> marks = open.pop();
                marks.add(i);
                if (marks.size() > 2 && (outermost.isEmpty() || marks.get(0) < outermost.get(0))) {
                    outermost = marks;
                }
            }
        }
        return outermost;
    }
}
