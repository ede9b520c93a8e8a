package dev.coord.core.queue;

import dev.coord.CommitId;
import dev.coord.core.pattern.PathPattern;
import dev.coord.queue.NamedCheck;
import dev.coord.queue.QueueSettings;
import dev.coord.spi.repository.QueueRepository;
import dev.coord.spi.repository.RepositoryPaths;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which checks a commit needs. A check is left out only if the commit differs from the tip, or from a commit on
 * which the check has passed, in nothing but scopes that the check does not depend on. It is safe for many threads.
 */
final class Scopes {
    private static final int REMEMBERED_PASSES = 8;

    private final QueueRepository repository;
    private final List<NamedCheck> checks;
    private final Map<String, Predicate<String>> scopes;
    private final Map<String, List<CommitId>> passes = new ConcurrentHashMap<>();

    Scopes(QueueRepository repository, QueueSettings settings) {
        this.repository = repository;
        checks = Objects.requireNonNullElse(settings.checks(), List.of());
        scopes = compile(settings);
    }

    static void validate(QueueSettings settings) {
        compile(settings);
    }

    private static Map<String, Predicate<String>> compile(QueueSettings settings) {
        Map<String, Predicate<String>> compiled = new TreeMap<>();
        settings.scopes().forEach((name, patterns) -> {
            List<PathPattern> matchers = patterns.stream()
                    .flatMap(pattern -> PathPattern.canonical(pattern, RepositoryPaths.NONE).stream())
                    .map(PathPattern::of)
                    .toList();
            compiled.put(name, path -> matchers.stream().anyMatch(matcher -> matcher.matches(path)));
        });
        return compiled;
    }

    /** Returns the checks that a change from {@code tip} to {@code commit} needs. */
    List<NamedCheck> needed(CommitId tip, CommitId commit) {
        Map<CommitId, List<String>> changes = new HashMap<>();
        return checks.stream()
                .filter(check -> check.scopes().isEmpty()
                        || Stream.concat(Stream.of(tip), passes.getOrDefault(check.name(), List.of()).stream())
                                .noneMatch(known -> isUnaffected(
                                        check,
                                        changes.computeIfAbsent(known, from -> repository.changedPaths(from, commit)))))
                .toList();
    }

    /** Returns the checks for a control run, which skips nothing that bears on the checks in question. */
    List<NamedCheck> forControl(List<String> inQuestion) {
        Set<String> related = checks.stream()
                .filter(check -> inQuestion.contains(check.name()))
                .flatMap(check -> check.scopes().stream())
                .collect(Collectors.toSet());
        return checks.stream()
                .filter(check -> related.isEmpty()
                        || check.scopes().isEmpty()
                        || check.scopes().stream().anyMatch(related::contains))
                .toList();
    }

    void passed(CommitId commit, List<NamedCheck> ran) {
        for (NamedCheck check : ran) {
            passes.merge(
                    check.name(),
                    List.of(commit),
                    (older, newer) -> Stream.concat(newer.stream(), older.stream())
                            .limit(REMEMBERED_PASSES)
                            .toList());
        }
    }

    /** A path that lies in no scope may affect anything. */
    private boolean isUnaffected(NamedCheck check, List<String> paths) {
        return paths.stream().allMatch(path -> {
            List<String> within = scopes.entrySet().stream()
                    .filter(scope -> scope.getValue().test(path))
                    .map(Map.Entry::getKey)
                    .toList();
            return !within.isEmpty()
                    && !path.equals(QueueSettings.FILE)
                    && Collections.disjoint(within, check.scopes());
        });
    }
}
