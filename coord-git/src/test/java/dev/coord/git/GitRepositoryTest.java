package dev.coord.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.git.disk.ProcessLock;
import dev.coord.testkit.ScratchRepository;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitRepositoryTest {
    @TempDir
    Path dir;

    @Test
    void everyCheckoutFindsTheSameRepository() {
        ScratchRepository main = ScratchRepository.create(dir.resolve("main")).write("sub/file", "");
        main.git("worktree", "add", "../linked");

        for (String from : List.of("main", "main/sub", "main/.git", "linked")) {
            GitRepository found = GitRepository.discover(dir.resolve(from));
            assertThat(found.commonDir()).isEqualTo(main.path().resolve(".git"));
            assertThat(found.mainCheckout()).contains(main.path());
        }
        assertThat(GitRepository.discover(dir.resolve("linked")).checkout())
                .contains(main.path().resolveSibling("linked"));
    }

    @Test
    void bareRepositoryHasNoCheckout() {
        ScratchRepository bare = ScratchRepository.create(dir.resolve("main")).addOrigin(dir.resolve("bare.git"));

        GitRepository found = GitRepository.discover(bare.path());

        assertThat(found.mainCheckout()).isEmpty();
        assertThat(found.root()).isEqualTo(bare.path());
    }

    @Test
    void plainDirectoryIsNoRepository() {
        assertThat(GitRepository.find(dir)).isEmpty();
    }

    @Test
    void commitsWithNoIdentityConfigured() {
        ScratchRepository scratch = ScratchRepository.create(dir);
        scratch.git("config", "user.useConfigOnly", "true");
        Git git = Git.in(dir).withEnv("GIT_CONFIG_GLOBAL", "/dev/null");

        git.run("commit", "--allow-empty", "--message", "Empty");

        assertThat(scratch.git("log", "-1", "--format=%s")).isEqualTo("Empty");
        assertThat(git.resolve("--all")).isEmpty();
    }

    @Test
    void onlyRecentVersionsAreSupported() {
        assertThat(List.of("git version 2.38.0", "git version 2.39.3 (Apple Git-146)", "git version 3.0.0"))
                .allMatch(Git::isSupported);
        assertThat(List.of("git version 2.37.9", "git version 2.9.5", "git version 1.99", ""))
                .noneMatch(Git::isSupported);
    }

    @Test
    void lockHasOneHolder() {
        Path file = dir.resolve("locks/one");
        try (ProcessLock held = ProcessLock.acquire(file, Duration.ZERO)) {
            assertThatThrownBy(() -> ProcessLock.acquire(file, Duration.ZERO)).hasMessageContaining("locks/one");
        }
        ProcessLock.acquire(file, Duration.ZERO).close();
    }
}
