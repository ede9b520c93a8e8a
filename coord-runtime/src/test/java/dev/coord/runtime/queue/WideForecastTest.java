package dev.coord.runtime.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.git.Git;
import dev.coord.lease.Resource;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Toolbox;
import dev.coord.testkit.ScratchRepository;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All of 26 branches make the same change to one file, and only the last of their 325 pairs conflicts. */
@Tag("slow")
class WideForecastTest {
    private static final String COMMIT = """
            commit refs/heads/%1$s
            committer A <a@example.com> now
            data 0
            from refs/heads/main^0
            M 100644 inline shared
            data 0
            M 100644 inline %2$s
            data 1
            %1$s

            """;

    @Test
    void theForecastFindsItAndAShorterOneSaysWhatItLeftOut(@TempDir Path root) {
        ScratchRepository repo = ScratchRepository.create(root.resolve("repo"));
        try (GitCoord coord = GitCoord.open(repo.path());
                Toolbox tools = Toolbox.of(coord, "observer")) {
            StringBuilder commits = new StringBuilder();
            for (char branch = 'a'; branch <= 'z'; branch++) {
                commits.append(COMMIT.formatted(branch, branch < 'y' ? "own-" + branch : "contested"));
                coord.agent("a")
                        .leases()
                        .acquire(Resource.branch("" + branch), Duration.ofHours(1))
                        .orElseThrow();
            }
            Git.in(repo.path()).feed(commits.toString(), "fast-import", "--date-format=now");

            assertThat(tools.call("queue_forecast", Map.of()).json()).contains("contested");
            assertThat(tools.call("queue_forecast", Map.of("pairs", 5)).json()).contains("\"pairsLeftOut\":320");
            assertThat(tools.call("status", Map.of()).json()).contains("\"pairsLeftOut\":25");
        }
    }
}
