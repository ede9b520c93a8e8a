package dev.coord.git.worktree;

import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.git.GitRepository;
import dev.coord.spi.worktree.Checkout;
import dev.coord.spi.worktree.Checkouts;
import dev.coord.spi.worktree.Preparation;
import dev.coord.task.TaskId;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Manifest;
import dev.coord.work.WorkSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A repository with its worktree port, and short ways to make worktrees in it. */
abstract class Scene {
    @TempDir
    Path dir;

    ScratchRepository main;
    Checkouts checkouts;
    private final AtomicLong tokens = new AtomicLong();

    @BeforeEach
    void createRepository() {
        main = ScratchRepository.create(dir.resolve("main"));
        main.commit(".gitignore", ".env\nbuild/\nnode_modules/\n");
        configure(WorkSettings.builder());
    }

    void configure(WorkSettings.Builder settings) {
        checkouts = new GitCheckouts(GitRepository.discover(main.path()), settings.build());
    }

    Manifest manifest(String branch) {
        return new Manifest(
                "a b", new TaskId("é=1"), branch, new Token(tokens.incrementAndGet()), List.of("src/**", " x"), ".");
    }

    Checkout create(String branch, String... earlier) {
        try (Preparation preparation = checkouts.prepare(UUID.randomUUID().toString())) {
            try {
                return preparation.create(manifest(branch), checkouts.freshTarget(), List.of(earlier), null, false);
            } finally {
                preparation.undo();
                preparation.finish();
            }
        }
    }

    static ScratchRepository in(Checkout checkout) {
        return ScratchRepository.at(checkout.worktree().path());
    }

    static String refusal(Outcome<?> outcome) {
        return outcome.refusal().orElseThrow().message();
    }
}
