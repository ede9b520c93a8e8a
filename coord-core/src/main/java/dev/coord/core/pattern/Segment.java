package dev.coord.core.pattern;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** A pattern for one name in a path: code points, with negative numbers for the wildcards. */
final class Segment {
    static final Segment ANY = parse("*");

    private static final int STAR = -1;
    private static final int ONE = -2;
    private static final int FILLER = 'x';

    /** How far a name is from being one that Git refuses: it is "", "." or "..", or else it is valid. */
    private static final int VALID = 3;

    private record State(int left, int right, int dots) {}

    private record Step(State from, int codePoint) {}

    final String text;
    private final int[] symbols;
    private final boolean literal;

    private Segment(String text, int[] symbols) {
        this.text = text;
        this.symbols = symbols;
        this.literal = IntStream.of(symbols).allMatch(symbol -> symbol >= 0);
    }

    static Segment parse(String text) {
        return new Segment(
                text,
                text.replaceAll("\\*+", "*")
                        .codePoints()
                        .map(c -> c == '*' ? STAR : c == '?' ? ONE : c)
                        .toArray());
    }

    static Segment literal(String name) {
        return new Segment(name, name.codePoints().toArray());
    }

    boolean isLiteral() {
        return literal;
    }

    /** Returns false if they differ before the first star or after the last, which rules out most pairs with no search. */
    boolean endsAgree(Segment other) {
        return agreeUpToAStar(symbols, 0, other.symbols, 0, 1)
                && agreeUpToAStar(symbols, symbols.length - 1, other.symbols, other.symbols.length - 1, -1);
    }

    private static boolean agreeUpToAStar(int[] left, int leftStart, int[] right, int rightStart, int step) {
        for (int i = 0; i < Math.min(left.length, right.length); i++) {
            int a = left[leftStart + i * step];
            int b = right[rightStart + i * step];
            if (a == STAR || b == STAR) {
                return true;
            } else if (a != b && a != ONE && b != ONE) {
                return false;
            }
        }
        return true;
    }

    /** Returns a short valid name that both match, by a search of the product of their automata. */
    Optional<String> commonName(Segment other) {
        if (literal && other.literal) {
            return text.equals(other.text) ? Optional.of(text) : Optional.empty();
        }
        if (!endsAgree(other)) {
            return Optional.empty();
        }
        State start = new State(0, 0, 0);
        Map<State, Step> reachedBy = new HashMap<>(Map.of(start, new Step(start, STAR)));
        Deque<State> frontier = new ArrayDeque<>(List.of(start));
        while (!frontier.isEmpty()) {
            State state = frontier.remove();
            if (state.left == symbols.length && state.right == other.symbols.length && state.dots == VALID) {
                String name = spell(state, start, reachedBy);
                // x.java reads better as an example than .java.
                return Optional.of(
                        name.startsWith(".") && symbols[0] == STAR && other.symbols[0] == STAR ? "x" + name : name);
            }
            follow(state, other, (next, codePoint) -> {
                if (reachedBy.putIfAbsent(next, new Step(state, codePoint)) == null) {
                    frontier.add(next);
                }
            });
        }
        return Optional.empty();
    }

    private void follow(State state, Segment other, BiConsumer<State, Integer> visit) {
        boolean leftGoesOn = state.left < symbols.length;
        boolean rightGoesOn = state.right < other.symbols.length;
        if (leftGoesOn && symbols[state.left] == STAR) {
            visit.accept(new State(state.left + 1, state.right, state.dots), STAR);
        }
        if (rightGoesOn && other.symbols[state.right] == STAR) {
            visit.accept(new State(state.left, state.right + 1, state.dots), STAR);
        }
        if (leftGoesOn && rightGoesOn) {
            int a = symbols[state.left];
            int b = other.symbols[state.right];
            if (a < 0 || b < 0 || a == b) {
                int codePoint = a < 0 && b < 0 ? FILLER : Math.max(a, b);
                int dots = codePoint == '.' ? Math.min(state.dots + 1, VALID) : VALID;
                visit.accept(
                        new State(
                                a == STAR ? state.left : state.left + 1,
                                b == STAR ? state.right : state.right + 1,
                                dots),
                        codePoint);
            }
        }
    }

    private static String spell(State end, State start, Map<State, Step> reachedBy) {
        StringBuilder backwards = new StringBuilder();
        for (State state = end; !state.equals(start); ) {
            Step step = requireNonNull(reachedBy.get(state));
            if (step.codePoint >= 0) {
                backwards.appendCodePoint(step.codePoint);
            }
            state = step.from;
        }
        return backwards.reverse().toString();
    }
}
