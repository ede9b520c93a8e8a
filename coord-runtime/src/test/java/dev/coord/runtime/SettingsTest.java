package dev.coord.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.github.GitHubSettings;
import dev.coord.runtime.watch.AlertRoute;
import dev.coord.runtime.watch.Supervision;
import dev.coord.testkit.ScratchRepository;
import dev.coord.watch.Alert;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
    @TempDir
    Path dir;

    private Settings read(String yaml) {
        ScratchRepository.create(dir).commit("coord.yaml", yaml);
        try (GitCoord coord = GitCoord.open(dir)) {
            return coord.settings();
        }
    }

    @Test
    void programCanSayWhatTheWatchdogsSectionsSay() {
        Settings inJava = Settings.DEFAULT
                .withGitHub(GitHubSettings.of("acme/shop"))
                .withWatch(watch -> watch.withWatchdog(watchdog -> watchdog.reprobes(1))
                        .withoutIssues()
                        .withArchive(Path.of("old"))
                        .withoutArchive()
                        .withSupervision(Supervision.DEFAULT
                                .withSilence(Duration.ofMinutes(1))
                                .withRelaunches(5, Duration.ofSeconds(2))
                                .withBundles(Path.of("../bundles")))
                        .withAlerts(
                                "mail",
                                AlertRoute.to(new AlertRoute.Command(List.of("mail")))
                                        .withKinds(Alert.Kind.PAGE)
                                        .withTimeout(Duration.ofSeconds(3))));

        assertThat(read("""
      github: {repository: acme/shop}
      watchdog:
        reprobes: 1
        open_issues: false
        archive: false
        archive_path: old
        supervise: {silence: 1m, relaunches: 5, backoff: 2s, bundles: ../bundles}
      alerts:
        mail: {command: mail, kinds: [page], timeout: 3s}
      """)).isEqualTo(inJava);
    }
}
