package dev.coord.workflow.definition;

import dev.coord.NotAppliedException;
import dev.coord.runtime.text.Spelling;
import dev.coord.runtime.yaml.FilePosition;
import dev.coord.workflow.Problem;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gathers what is wrong with a file, so that one pass reports all of it. */
public final class Problems {
    static final int MOST = 100;

    private final String file;
    private final Set<Problem> found = new LinkedHashSet<>();

    public Problems(String file) {
        this.file = file;
    }

    /** Returns the problems in the file's order. */
    public List<Problem> list() {
        return found.stream()
                .sorted(Comparator.comparingInt(Problem::line).thenComparingInt(Problem::column))
                .toList();
    }

    boolean any() {
        return !found.isEmpty();
    }

    boolean isFull() {
        return found.size() >= MOST;
    }

    void add(FilePosition place, String message, String hint) {
        if (!isFull()) {
            found.add(new Problem(file, place.line(), place.column(), message, hint));
        }
    }

    /** Returns what {@code part} reads, or notes its complaint: at the place that it names, or else at {@code around}. */
    <T> Optional<T> attempt(FilePosition around, Supplier<T> part) {
        try {
            return !isFull() ? Optional.of(part.get()) : Optional.empty();
        } catch (NotAppliedException e) {
            Matcher placed = Pattern.compile("(?s)" + Pattern.quote(file) + ":(\\d+):(\\d+): (.*)")
                    .matcher(e.getMessage());
            if (placed.matches()) {
                add(
                        new FilePosition(file, Integer.parseInt(placed.group(1)), Integer.parseInt(placed.group(2))),
                        placed.group(3),
                        e.hint());
            } else {
                add(around, e.getMessage(), e.hint());
            }
            return Optional.empty();
        }
    }

    /** Suggests a known name that is near to what was typed, and then {@code otherwise}. */
    static String suggest(String typed, Collection<String> known, String otherwise) {
        return Spelling.near(typed, known)
                        .map(near -> "Did you mean " + near + "? ")
                        .orElse("")
                + otherwise;
    }
}
