package dev.coord.core.pattern;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.repository.RepositoryPaths;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A compiled pattern over the paths of a repository. */
public final class PathPattern {
    private static final Pattern ABSOLUTE = Pattern.compile("^(/|[A-Za-z]:/)");

    private final String text;
    private final List<Glob> alternatives;

    private PathPattern(String text, List<Glob> alternatives) {
        this.text = text;
        this.alternatives = alternatives;
    }

    /** Compiles a pattern that is relative to the root. */
    public static PathPattern of(String pattern) {
        return new PathPattern(
                pattern,
                alternatives(tidy(pattern), pattern).stream().map(Glob::parse).toList());
    }

    /** Returns the pattern that matches one path, whatever characters that holds. */
    public static PathPattern literal(String path) {
        return new PathPattern(path, List.of(Glob.literal(Normalizer.normalize(path, Normalizer.Form.NFC))));
    }

    /**
     * Returns what a user typed in canonical form: one pattern, or several if a choice names a directory.
     *
     * @throws NotAppliedException if it is empty, too large, or leaves the repository
     */
    public static List<String> canonical(String typed, RepositoryPaths paths) {
        String text = tidy(typed);
        if (ABSOLUTE.matcher(text).find()) {
            String slash = text.endsWith("/") ? "/" : "";
            text = paths.relativize(text).map(inside -> "./" + inside + slash).orElseThrow(() -> outside(typed));
        }
        List<String> plain = alternatives(text, typed);
        List<String> marked = plain.stream()
                .map(one -> Glob.parse(one).isPlain() && paths.isDirectory(one) ? one + "/" : one)
                .toList();
        String compact = text.replaceAll("^(\\./+)+", "").replaceAll("/+", "/");
        // Without its "./", a choice that is empty or starts with a slash would mean something else.
        boolean staysOne = marked.size() > 1
                && marked.equals(plain)
                && Braces.expand(compact).stream().noneMatch(one -> one.isEmpty() || one.startsWith("/"));
        List<String> canonical = staysOne ? List.of(compact) : marked;
        // A stored pattern that could not be read back would stand in the way of every later claim.
        canonical.forEach(PathPattern::of);
        return canonical;
    }

    /** Returns the text that it was compiled from. */
    public String text() {
        return text;
    }

    /** Returns, for each alternative, the segments before its first wildcard. */
    public List<List<String>> prefixes() {
        return alternatives.stream().map(Glob::prefix).distinct().toList();
    }

    /** Returns a path that both cover, if there is one. A plain path also covers what the other spells out beneath it. */
    public Optional<String> overlap(PathPattern other) {
        return alternatives.stream()
                .flatMap(mine -> other.alternatives.stream().flatMap(theirs -> mine.overlap(theirs).stream()))
                .findFirst();
    }

    /** Returns whether a file's path matches. */
    public boolean matches(String path) {
        Glob file = literal(path).alternatives.get(0);
        return alternatives.stream().anyMatch(glob -> glob.commonPath(file).isPresent());
    }

    @Override
    public String toString() {
        return text;
    }

    private static String tidy(String typed) {
        Limits.line("pattern", Limits.text("pattern", typed, Limits.PATTERN_BYTES));
        if (typed.isEmpty()) {
            throw NotAppliedException.invalid(
                    "A pattern is empty.", "Give a path such as src/**, or . for everything.");
        }
        return Normalizer.normalize(typed.replace('\\', '/'), Normalizer.Form.NFC);
    }

    private static List<String> alternatives(String text, String typed) {
        return Braces.expand(text).stream()
                .map(one -> resolveDots(Normalizer.normalize(one, Normalizer.Form.NFC), typed))
                .distinct()
                .toList();
    }

    private static String resolveDots(String text, String typed) {
        if (text.isEmpty()) {
            throw NotAppliedException.invalid(
                    "A choice in " + Limits.quote(typed) + " leaves an empty path.", "Remove the empty choice.");
        }
        Deque<String> names = new ArrayDeque<>();
        boolean directory = false;
        for (String part : text.split("/", -1)) {
            directory = part.isEmpty() || part.equals(".") || part.equals("..");
            if (text.startsWith("/")
                    || (part.equals("..")
                            && (names.isEmpty() || names.removeLast().equals("**")))) {
                throw outside(typed);
            }
            if (!directory && !(part.equals("**") && "**".equals(names.peekLast()))) {
                names.add(part);
            }
        }
        String resolved = names.isEmpty() ? "**" : String.join("/", names) + (directory ? "/" : "");
        if (ABSOLUTE.matcher(resolved).find()) {
            throw outside(typed);
        }
        return resolved;
    }

    private static NotAppliedException outside(String typed) {
        return NotAppliedException.invalid(
                "The pattern " + Limits.quote(typed) + " leaves the repository.",
                "Give it relative to the repository's root.");
    }
}
