package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.git.Git;
import dev.coord.testkit.ScratchRepository;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code coord hooks}, and what {@code doctor} makes of them. */
class HookCommandsTest {
    @TempDir
    Path root;

    @Test
    void doctorSaysWhatReallyGuardsTheTarget() {
        ScratchRepository repo = ScratchRepository.create(root.resolve("repo"));
        repo.commit("coord.yaml", "remote: origin\n");
        repo.addOrigin(root.resolve("origin.git"));
        Cli cli = Cli.in(repo.path());
        assertThat(protection(cli)).containsExactly("warning", "warning");

        assertThat(cli.run("hooks", "install").out()).startsWith("Only the merger moves main");
        assertThat(protection(cli)).containsExactly("ok", "warning");

        assertThat(cli.at(root)
                        .ok("hooks", "install", "--bare", "origin.git")
                        .path("targets")
                        .toString())
                .isEqualTo("[\"main\"]");
        assertThat(protection(cli)).containsExactly("ok", "ok");

        Git.in(repo.path()).withEnv("COORD_OVERRIDE", "An outage").run("commit", "--allow-empty", "-m", "Mend");
        assertThat(cli.run("doctor").out()).contains("Overrides here: 1", "An outage");
        assertThat(cli.run("hooks", "status").out()).contains("An outage");

        repo.git("config", "core.hooksPath", "elsewhere");
        cli.ok("hooks", "remove", "--bare", "../origin.git");
        assertThat(protection(cli)).containsExactly("warning", "ok", "warning");
    }

    @Test
    void wrongInputIsNamed() {
        Cli cli = Cli.in(ScratchRepository.create(root).path());

        cli.fails(2, "invalid", "hooks", "install", "--bare", ".");
        cli.fails(2, "not-found", "hooks", "install", "--bare", "missing");
        cli.fails(2, "invalid", "hooks", "install", "--target", "a b");
        assertThat(cli.fails(2, "invalid", "submit", "--pr", "1").path("hint").asText())
                .contains("github.repository");
    }

    private static List<String> protection(Cli cli) {
        return cli.ok("doctor")
                .path("findings")
                .valueStream()
                .filter(finding -> finding.path("topic").asText().equals("protection"))
                .map(finding -> finding.path("level").asText())
                .toList();
    }
}
