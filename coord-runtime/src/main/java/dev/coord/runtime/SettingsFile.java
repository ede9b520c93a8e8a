package dev.coord.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.claim.ClaimSettings;
import dev.coord.git.GitRepository;
import dev.coord.github.GitHubSettings;
import dev.coord.queue.QueueSettings;
import dev.coord.runtime.config.CommittedFile;
import dev.coord.runtime.config.GitHubSection;
import dev.coord.runtime.config.QueueSection;
import dev.coord.runtime.config.WatchSections;
import dev.coord.runtime.config.WorkSections;
import dev.coord.runtime.watch.WatchSettings;
import dev.coord.runtime.yaml.Yaml;
import dev.coord.runtime.yaml.YamlValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads {@code coord.yaml}. All of it is checked each time, so that a mistake shows at once, whichever command runs. */
final class SettingsFile {

    private SettingsFile() {}

    /** Reads the file in a repository's main checkout, or in a bare one's {@code HEAD}; without one there, the target's. */
    static Settings read(GitRepository repository) {
        boolean bare = repository.mainCheckout().isEmpty();
        Path file = repository.root().resolve(QueueSettings.FILE);
        if (!bare && Files.exists(file)) {
            return settings(Yaml.read(file, CommittedFile.MAX_BYTES));
        }
        Optional<CommittedFile> head = bare ? CommittedFile.at(repository.git(), "HEAD") : Optional.empty();
        return head.or(() -> CommittedFile.ofTarget(repository.git()))
                .map(committed -> settings(committed.content().get()))
                .orElse(Settings.DEFAULT);
    }

    /** Reads the queue's settings from the file's text at some commit, and checks the rest. */
    static QueueSettings queue(String text) {
        YamlValue file = CommittedFile.parse(QueueSettings.FILE, text.getBytes(UTF_8));
        settings(file);
        return QueueSection.read(file.get("queue"));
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
        file.get("repositories").entries().forEach((name, path) -> repositories.put(name, WorkSections.path(path)));
        ClaimSettings claims = new ClaimSettings(
                WorkSections.patternGroups(file.get("components")), WorkSections.patternGroups(file.get("concepts")));
        GitHubSettings github = file.get("github").map(GitHubSection::read).orElse(null);
        WatchSettings watch = WatchSections.read(file.get("watchdog"), file.get("alerts"));
        return file.get("repositories")
                .place()
                .blame(() -> new Settings(
                        WorkSections.work(file), WorkSections.tasks(file), claims, repositories, github, watch));
    }
}
