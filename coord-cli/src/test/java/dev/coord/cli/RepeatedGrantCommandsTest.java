package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.coord.testkit.ScratchRepository;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A repeat exits with 0 only while its grant is held. */
class RepeatedGrantCommandsTest {
    private Cli alice;

    @BeforeEach
    void create(@TempDir Path temp) {
        alice = Cli.in(ScratchRepository.create(temp.resolve("repo")).path()).as("alice");
    }

    @Test
    void ofAMutex() {
        JsonNode first = alice.ok("mutex", "acquire", "m", "--request-id", "j");
        assertThat(alice.ok("mutex", "acquire", "m", "--request-id", "j")).isEqualTo(first);

        alice.ok("mutex", "release", "m", "--token", first.get("token").asText());

        alice.fails(3, "stale-token", "mutex", "acquire", "m", "--request-id", "j");
    }

    @Test
    void ofAClaim() {
        JsonNode first = alice.ok("claim", "declare", "src/**", "--request-id", "j");
        assertThat(alice.ok("claim", "declare", "src/**", "--request-id", "j")).isEqualTo(first);

        alice.ok("claim", "release", first.get("claim").asText());

        alice.fails(3, "stale-token", "claim", "declare", "src/**", "--request-id", "j");
    }

    @Test
    void ofATaskWhoseWorktreeIsStillThere() {
        Path worktree = Path.of(
                alice.ok("start", "t", "--request-id", "j").get("worktree").asText());
        alice.at(worktree).ok("release");
        alice.as("bob").ok("start", "t");

        assertThat(worktree).exists();
        alice.fails(3, "stale-token", "start", "t", "--request-id", "j");
    }
}
