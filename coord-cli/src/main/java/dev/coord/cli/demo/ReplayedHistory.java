package dev.coord.cli.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.coord.CommitId;
import dev.coord.NotAppliedException;
import dev.coord.git.Git;
import dev.coord.git.process.Finished;
import dev.coord.task.TaskSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The recent first-parent commits of a repository, as tasks.
 *
 * @param base where main was rewound to
 * @param tasks oldest first; a task's body is the commit to redo
 */
record ReplayedHistory(CommitId base, String finalTree, List<TaskSpec> tasks) {
    private static final int MOST_COMMITS = 40;
    private static final int TITLE_CHARS = 200;

    /** One changed path, in bytes held as Latin-1 characters, with its new mode and object. */
    record Change(String path, String mode, String object) {}

    static ReplayedHistory cloneAndRewind(Path directory, String source, Path clone) {
        Finished cloned = Git.in(directory)
                .launch("clone", "--quiet", "--no-checkout", "--origin", "source", "--", source, clone.toString())
                .timeout(Duration.ofHours(1))
                .run();
        if (!cloned.exitedWith(0)) {
            throw NotAppliedException.invalid(
                    "The repository cannot be cloned: " + cloned.errors().strip(),
                    "Give --from the path or URL of a Git repository.");
        }
        Git git = Git.in(clone);
        List<String> commits = new ArrayList<>(
                git.attempt("rev-list", "--first-parent", "--max-count=" + (MOST_COMMITS + 1), "HEAD", "--")
                        .output()
                        .lines()
                        .toList());
        if (commits.size() < 2) {
            throw NotAppliedException.invalid(
                    "The repository has no history to replay.", "Give --from one with at least two commits.");
        }
        Collections.reverse(commits);
        git.run("update-ref", "refs/demo/original", "HEAD");
        git.run("remote", "remove", "source");
        // The replay is of blobs, so nothing may convert or refuse a file on its way.
        DemoDirectory.write(
                clone.resolve(".git/info/attributes"),
                "* -text -filter -ident -working-tree-encoding coord-unchecked\n");
        return new ReplayedHistory(
                new CommitId(commits.get(0)),
                git.run("rev-parse", "HEAD^{tree}").line(),
                tasks(git, commits.subList(1, commits.size())));
    }

    static List<Change> changes(Git git, String commit) {
        String[] fields = new String(
                        git.run(
                                        "diff-tree",
                                        "-r",
                                        "-z",
                                        "--no-renames",
                                        "--ignore-submodules=none",
                                        commit + "^",
                                        commit)
                                .bytes(),
                        ISO_8859_1)
                .split("\0", -1);
        return IntStream.range(0, fields.length / 2)
                .mapToObj(i -> {
                    String[] header = fields[2 * i].split(" ", -1);
                    return new Change(fields[2 * i + 1], header[1], header[3]);
                })
                .toList();
    }

    private static List<TaskSpec> tasks(Git git, List<String> commits) {
        List<TaskSpec> tasks = new ArrayList<>();
        NavigableMap<String, String> lastToTouch = new TreeMap<>();
        for (String commit : commits) {
            List<String> paths = changes(git, commit).stream().map(Change::path).toList();
            String id = String.format(Locale.ROOT, "%02d-%s", tasks.size() + 1, commit.substring(0, 7));
            String[] after = paths.stream()
                    .flatMap(path -> earlier(lastToTouch, path))
                    .distinct()
                    .sorted()
                    .toArray(String[]::new);
            paths.forEach(path -> lastToTouch.put(path, id));
            if (!paths.isEmpty()) {
                String subject = git.run("log", "-1", "--no-show-signature", "--format=%s", commit, "--")
                        .line()
                        .codePoints()
                        .filter(c -> !Character.isISOControl(c))
                        .limit(TITLE_CHARS)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining());
                tasks.add(TaskSpec.of(id).withTitle(subject).withBody(commit).withAfter(after));
            }
        }
        return tasks;
    }

    /** Returns the tasks that last touched the path, a file where it has a directory, or files where it is one. */
    private static Stream<String> earlier(NavigableMap<String, String> lastToTouch, String path) {
        Stream<String> atOrAbove = IntStream.rangeClosed(1, path.length())
                .filter(end -> end == path.length() || path.charAt(end) == '/')
                .mapToObj(end -> lastToTouch.get(path.substring(0, end)))
                .filter(Objects::nonNull);
        return Stream.concat(atOrAbove, lastToTouch.subMap(path + "/", path + (char) ('/' + 1)).values().stream());
    }
}
