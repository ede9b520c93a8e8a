package dev.coord.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.coord.queue.Check;
import dev.coord.queue.Merger;
import dev.coord.queue.Submission;
import dev.coord.runtime.overview.Finding;
import dev.coord.servers.github.LocalGitHub;
import dev.coord.servers.github.LocalServer;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The forge that {@code coord.yaml} names reaches the queue, the doctor and the checks. */
class ForgeWiringTest {
    @TempDir
    Path root;

    private LocalServer server;
    private LocalGitHub github;
    private ScratchRepository origin;
    private GitCoord coord;

    /** HOME stands in for the token's variable, since a test cannot add one to its own process. */
    @BeforeEach
    void open() throws IOException {
        server = new LocalServer();
        ScratchRepository repo = ScratchRepository.create(root.resolve("repo"));
        repo.commit("coord.yaml", """
                remote: origin
                github: {repository: acme/shop, api_url: '%s', token_env: HOME, land_by: merge}
                """.formatted(server.url()));
        origin = repo.addOrigin(root.resolve("origin.git"));
        repo.commit("feature", "feature");
        repo.git("push", "-q", "origin", "HEAD:refs/heads/feature");
        github = new LocalGitHub(server, origin);
        coord = GitCoord.builder(repo.path())
                .variables(Map.of("HOME", LocalServer.TOKEN)::get)
                .open();
    }

    @AfterEach
    void close() {
        coord.close();
        server.close();
    }

    @Test
    void theToolSubmitsByNumberAndNamesWhatIsWrong() throws IOException {
        origin.git("branch", "release", "main");
        github.open("feature").base = "release";

        try (Toolbox tools = Toolbox.of(coord, "author")) {
            assertThat(tools.call("submit", Map.of("pr", 1)).json()).contains("not-allowed", "made against release");
            assertThat(tools.call("submit", Map.of("pr", 2)).json()).contains("not-found");
            assertThat(tools.call("submit", Map.of("pr", 0)).json()).contains("invalid");
            assertThat(tools.call("submit", Map.of("pr", 1, "branch", "x")).json())
                    .contains("invalid");
            assertThat(tools.call("submit", Map.of("pr", 1, "target", "release"))
                            .json())
                    .contains("\"pullRequest\":{\"number\":1,", "\"target\":\"release\"");
        }
    }

    @Test
    void theDoctorReportsItsSafeguards() throws IOException {
        github.protect(false, "coord/queue");

        assertThat(coord.agent("a").overview().doctor())
                .filteredOn(finding -> finding.message().contains("GitHub's protection"))
                .extracting(Finding::level, Finding::topic)
                .containsExactly(tuple(Finding.Level.OK, "protection"), tuple(Finding.Level.PROBLEM, "protection"));
    }

    @Test
    void aChecksCommandDoesNotGetItsToken() throws IOException {
        github.protect(true, "coord/queue");
        Submission entry = coord.agent("a")
                .queue()
                .submitPullRequest(github.open("feature").number)
                .orElseThrow();

        try (Merger merger = coord.queue()
                .startMerger(
                        Check.command("/bin/sh", "-c", "test ! -e feature || { echo \"token=[$HOME]\"; exit 1; }"))) {
            merger.awaitIdle(Duration.ofMinutes(3)).orElseThrow();
        }

        assertThat(System.getenv("HOME")).isNotEmpty();
        assertThat(coord.queue().log(entry.id()).orElseThrow()).contains("token=[]");
    }
}
