package dev.coord.core.pattern;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pattern without braces: a list of segments, some of which may be {@code **}. */
final class Glob {
    private static final Segment DEEP = Segment.parse("**");

    private final List<Segment> segments;
    private final List<String> prefix;

    private Glob(List<Segment> segments) {
        this.segments = segments;
        this.prefix = segments.stream()
                .takeWhile(Segment::isLiteral)
                .map(segment -> segment.text)
                .toList();
    }

    /** Reads canonical text, where a trailing slash means at least one more segment. */
    static Glob parse(String text) {
        List<Segment> segments = new ArrayList<>();
        for (String part : text.split("/", -1)) {
            segments.addAll(
                    part.isEmpty()
                            ? List.of(DEEP, Segment.ANY)
                            : List.of(part.equals("**") ? DEEP : Segment.parse(part)));
        }
        return new Glob(segments);
    }

    static Glob literal(String path) {
        return new Glob(Stream.of(path.split("/", -1)).map(Segment::literal).toList());
    }

    /** Returns the segments before the first wildcard. */
    List<String> prefix() {
        return prefix;
    }

    boolean isPlain() {
        return prefix.size() == segments.size();
    }

    /** Returns a path that both match, or one that the longer spells out beneath the other's plain path. */
    Optional<String> overlap(Glob other) {
        int shared = Math.min(prefix.size(), other.prefix.size());
        if (!prefix.subList(0, shared).equals(other.prefix.subList(0, shared))) {
            return Optional.empty();
        }
        return commonPath(other).or(() -> spelledBeneath(other)).or(() -> other.spelledBeneath(this));
    }

    /** Returns a path that both match. */
    Optional<String> commonPath(Glob other) {
        if (!agreeUpToADeep(other, 0, 0, 1)
                || !agreeUpToADeep(other, segments.size() - 1, other.segments.size() - 1, -1)) {
            return Optional.empty();
        }
        List<String> names = new ArrayList<>();
        return search(other, 0, 0, names, new BitSet()) ? Optional.of(String.join("/", names)) : Optional.empty();
    }

    /** Two patterns with braces make up to a million pairs, and most of those that do not overlap differ at an end. */
    private boolean agreeUpToADeep(Glob other, int start, int otherStart, int step) {
        for (int i = 0; i < Math.min(segments.size(), other.segments.size()); i++) {
            Segment mine = segments.get(start + i * step);
            Segment theirs = other.segments.get(otherStart + i * step);
            if (mine.equals(DEEP) || theirs.equals(DEEP)) {
                return true;
            } else if (!mine.endsAgree(theirs)) {
                return false;
            }
        }
        return true;
    }

    private Optional<String> spelledBeneath(Glob above) {
        return above.isPlain() && above.prefix.size() <= prefix.size() ? commonPath(this) : Optional.empty();
    }

    /** Tries to extend {@code names} to a path that the rest of both matches. Each pair of positions is tried once. */
    private boolean search(Glob other, int i, int j, List<String> names, BitSet tried) {
        int state = (i * (other.segments.size() + 1) + j) * 2 + (names.isEmpty() ? 0 : 1);
        if (tried.get(state)) {
            return false;
        }
        tried.set(state);
        boolean leftDeep = isDeep(i);
        boolean rightDeep = other.isDeep(j);
        if (i == segments.size() && j == other.segments.size()) {
            return !names.isEmpty();
        }
        if (leftDeep && rightDeep && i + 1 == segments.size() && j + 1 == other.segments.size()) {
            // A file beneath reads better as an example than the directory itself.
            return names.add("x");
        }
        if ((leftDeep && search(other, i + 1, j, names, tried))
                || (rightDeep && search(other, i, j + 1, names, tried))) {
            return true;
        }
        if (i == segments.size() || j == other.segments.size()) {
            return false;
        }
        Optional<String> name = segments.get(i).commonName(other.segments.get(j));
        if (name.isEmpty()) {
            return false;
        }
        names.add(name.get());
        if (search(other, leftDeep ? i : i + 1, rightDeep ? j : j + 1, names, tried)) {
            return true;
        }
        names.remove(names.size() - 1);
        return false;
    }

    private boolean isDeep(int index) {
        return index < segments.size() && segments.get(index).equals(DEEP);
    }
}
