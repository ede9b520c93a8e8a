package dev.coord.core.claim;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.claim.ClaimRequest;
import dev.coord.claim.ClaimSettings;
import dev.coord.core.pattern.PathPattern;
import dev.coord.spi.repository.RepositoryPaths;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The edge at which what users type becomes canonical patterns. It looks at the repository, so rules never call it. */
public record PatternReader(ClaimSettings settings, RepositoryPaths paths) {
    /** For claims with no repository and no settings. */
    public static final PatternReader PLAIN = new PatternReader(ClaimSettings.DEFAULT, RepositoryPaths.NONE);

    /** Returns the patterns in canonical form, each once. */
    public List<String> read(List<String> typed) {
        List<String> patterns = typed.stream()
                .flatMap(pattern -> PathPattern.canonical(pattern, paths).stream())
                .distinct()
                .limit(Limits.PATTERNS + 1)
                .toList();
        if (patterns.size() > Limits.PATTERNS
                || patterns.stream().mapToInt(String::length).sum() > Limits.TEXT_BYTES / 2) {
            throw NotAppliedException.invalid(
                    "A claim can hold " + Limits.PATTERNS + " patterns and " + Limits.TEXT_BYTES / 2
                            + " characters at most.",
                    "Claim their directories instead.");
        }
        return patterns;
    }

    /** Returns a request's own patterns and those of its components. */
    public List<String> read(ClaimRequest request) {
        List<String> patterns = read(Stream.concat(
                        request.patterns().stream(),
                        request.components().stream().flatMap(name -> component(name).stream()))
                .toList());
        if (patterns.isEmpty()) {
            throw NotAppliedException.invalid(
                    "The claim names no paths.", "Give a pattern such as src/**, or a --component.");
        }
        return patterns;
    }

    /** Returns the concepts that the patterns touch, each with its own patterns. */
    Map<String, List<String>> conceptsOf(List<String> patterns) {
        List<PathPattern> wanted = patterns.stream().map(PathPattern::of).toList();
        Map<String, List<String>> touched = new TreeMap<>();
        settings.concepts().forEach((name, typed) -> {
            List<String> own = read(typed);
            if (own.stream()
                    .map(PathPattern::of)
                    .anyMatch(concept -> wanted.stream()
                            .anyMatch(mine -> mine.overlap(concept).isPresent()))) {
                touched.put(name, own);
            }
        });
        return touched;
    }

    private List<String> component(String name) {
        List<String> patterns = settings.components().get(name);
        if (patterns == null) {
            throw NotAppliedException.notFound(
                    "No component is called " + Limits.quote(name) + ".",
                    settings.components().isEmpty()
                            ? "Declare it under components: in coord.yaml."
                            : "The components in coord.yaml are: "
                                    + String.join(", ", settings.components().keySet()));
        }
        return patterns;
    }
}
