package dev.coord.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.claim.ClaimSettings;
import dev.coord.core.pattern.PathPattern;
import dev.coord.git.GitRepository;
import dev.coord.github.GitHubSettings;
import dev.coord.queue.QueueSettings;
import dev.coord.runtime.Settings;
import dev.coord.runtime.watch.WatchSettings;
import dev.coord.runtime.yaml.Yaml;
import dev.coord.runtime.yaml.YamlValue;
import dev.coord.spi.repository.RefNames;
import dev.coord.task.TaskSettings;
import dev.coord.work.PostCreate;
import dev.coord.work.WorkSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads {@code coord.yaml}. All of it is checked each time, so that a mistake shows at once, whichever command runs. */
public final class SettingsFile {
    /** The largest file. */
    public static final int MAX_BYTES = 1 << 20;

    private SettingsFile() {}

    /** Reads the file in a repository's main checkout, or in a bare one's {@code HEAD}; without one there, the target's. */
    public static Settings read(GitRepository repository) {
        boolean bare = repository.mainCheckout().isEmpty();
        Path file = repository.root().resolve(QueueSettings.FILE);
        if (!bare && Files.exists(file)) {
            return settings(Yaml.read(file, MAX_BYTES));
        }
        Optional<CommittedFile> head = bare ? CommittedFile.at(repository.git(), "HEAD") : Optional.empty();
        return head.or(() -> CommittedFile.ofTarget(repository.git()))
                .map(committed -> settings(committed.content().get()))
                .orElse(Settings.DEFAULT);
    }

    /** Reads the queue's settings from the file's text at some commit, and checks the rest. */
    public static QueueSettings queue(String text) {
        YamlValue file = parse(QueueSettings.FILE, text.getBytes(UTF_8));
        settings(file);
        return QueueSection.read(file.get("queue"));
    }

    static YamlValue parse(String name, byte[] content) {
        if (content.length > MAX_BYTES) {
            throw NotAppliedException.invalid(name + " is larger than " + MAX_BYTES + " bytes.", "Make it smaller.");
        }
        return Yaml.parse(name, content);
    }

    private static Settings settings(YamlValue file) {
        file.withKeys(
                "target",
                "remote",
                "max_hold",
                "queue",
                "tasks",
                "branches",
                "worktrees",
                "components",
                "concepts",
                "github",
                "watchdog",
                "alerts",
                "repositories");
        QueueSection.read(file.get("queue"));
        Map<String, Path> repositories = new TreeMap<>();
        file.get("repositories").entries().forEach((name, path) -> repositories.put(name, path(path)));
        ClaimSettings claims =
                new ClaimSettings(patternGroups(file.get("components")), patternGroups(file.get("concepts")));
        GitHubSettings github = file.get("github").map(GitHubSection::read).orElse(null);
        WatchSettings watch = WatchSections.read(file.get("watchdog"), file.get("alerts"));
        return file.get("repositories")
                .place()
                .blame(() -> new Settings(work(file), tasks(file), claims, repositories, github, watch));
    }

    private static WorkSettings work(YamlValue file) {
        YamlValue worktrees = file.get("worktrees").withKeys("path", "per_task", "gc_grace", "post_create");
        WorkSettings.Builder work = WorkSettings.builder();
        file.get("target").map(value -> work.target(RefNames.requireBranch(value.text())));
        file.get("remote").map(value -> work.remote(value.text()).build());
        file.get("max_hold").map(value -> work.maxHold(value.duration()).build());
        worktrees.get("path").map(value -> work.worktreesPath(path(value)));
        worktrees.get("per_task").map(value -> work.perTask(value.bool()));
        worktrees.get("gc_grace").map(value -> work.gcGrace(value.duration()));
        return work.postCreate(worktrees.get("post_create").items().stream()
                        .map(step -> step.place().blame(() -> postCreate(step)))
                        .toList())
                .build();
    }

    private static PostCreate postCreate(YamlValue step) {
        if (step.withKeys("symlink", "copy", "run").entries().size() != 1) {
            throw step.place()
                    .invalid(
                            "A step of worktrees.post_create must be exactly one of symlink, copy and run.",
                            "Give each a list item of its own.");
        }
        return step.get("symlink")
                .<PostCreate>map(path -> new PostCreate.Symlink(path.text()))
                .or(() -> step.get("copy").map(path -> new PostCreate.Copy(path.text())))
                .orElseGet(() -> new PostCreate.Run(step.get("run").command()));
    }

    private static TaskSettings tasks(YamlValue file) {
        YamlValue branches = file.get("branches").withKeys("pattern", "allowed_prefixes");
        YamlValue tasks = file.get("tasks").withKeys("max_attempts", "max_queue", "avoid_overlaps");
        TaskSettings usual = TaskSettings.DEFAULT;
        String pattern = branches.get("pattern")
                .map(value -> usual.withBranches(value.text(), List.of()).branchPattern())
                .orElse(usual.branchPattern());
        // A pattern of the user's own is not held to a prefix that they never chose.
        List<String> prefixes = branches.get("allowed_prefixes")
                .map(YamlValue::texts)
                .orElse(pattern.startsWith(usual.allowedPrefixes().get(0)) ? usual.allowedPrefixes() : List.of());
        return tasks.place()
                .blame(() -> new TaskSettings(
                        pattern,
                        prefixes,
                        tasks.get("max_attempts").map(YamlValue::integer).orElse(usual.maxAttempts()),
                        tasks.get("max_queue").map(YamlValue::integer).orElse(usual.maxQueue()),
                        tasks.get("avoid_overlaps").map(YamlValue::bool).orElse(usual.avoidOverlaps())));
    }

    static Map<String, List<String>> patternGroups(YamlValue groups) {
        Map<String, List<String>> patterns = new TreeMap<>();
        groups.entries().forEach((name, group) -> {
            group.items().forEach(pattern -> pattern.map(value -> PathPattern.of(value.text())));
            patterns.put(groups.placeOfKey(name).blame(() -> Limits.name("key", name)), group.texts());
        });
        return patterns;
    }

    static Path path(YamlValue value) {
        return value.place().blame(() -> Path.of(Limits.line("path", value.text())));
    }
}
