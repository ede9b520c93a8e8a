package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.runtime.GitCoord;
import dev.coord.store.file.FileStore;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process that has lost {@code COORD_STORE} must not open a second store. */
class RememberedStoreTest {
    @TempDir
    Path temp;

    private ScratchRepository repo;
    private Cli unnamed;

    @BeforeEach
    void create() {
        repo = ScratchRepository.create(temp.resolve("repo"));
        unnamed = Cli.in(repo.path()).as("bob");
    }

    @Test
    void aProcessThatNamesNoStoreUsesTheRepositorysOwnFromAnyWorktree() {
        Cli shell = named("jdbc:sqlite:../coord.db").with("COORD_NAMESPACE", "shop");
        shell.ok("mutex", "acquire", "m");
        Path worktree = Path.of(shell.ok("start", "t").get("worktree").asText());

        unnamed.fails(3, "held", "mutex", "acquire", "m");
        unnamed.at(worktree).fails(3, "held", "mutex", "acquire", "m");
        assertThat(repo.git("status", "--porcelain")).isEmpty();
    }

    @Test
    void soItDoesWithOnlyANamespace() {
        unnamed.with("COORD_NAMESPACE", "shop").ok("mutex", "acquire", "m");

        unnamed.fails(3, "held", "mutex", "acquire", "m");
        unnamed.with("COORD_NAMESPACE", "other").ok("mutex", "acquire", "m");
    }

    @Test
    void aStoreWithAPasswordIsRefusedAndThePasswordIsKeptNowhere() throws IOException {
        named("jdbc:h2:../secret;USER=me;PASSWORD=hunter2").ok("mutex", "acquire", "m");

        assertThat(unnamed.fails(2, "invalid", "mutex", "acquire", "m").toString())
                .contains("secret;USER=me", "COORD_STORE")
                .doesNotContain("hunter2");
        try (Stream<Path> files = Files.walk(repo.path().resolve(".git/coord-stores"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("hunter2"));
        }
    }

    @Test
    void soIsAStoreThatAProgramOpened() {
        try (GitCoord coord = GitCoord.builder(repo.path())
                .store(FileStore.open(temp.resolve("own")))
                .open()) {
            coord.agent("alice").mutex("m").tryLock(Duration.ofHours(1)).orElseThrow();
        }

        unnamed.fails(2, "invalid", "mutex", "acquire", "m");
        named("file:../own").ok("store", "use");
        unnamed.fails(3, "held", "mutex", "acquire", "m");
    }

    @Test
    void namingAStoreChangesNothingWhereTheDefaultOneIsInUseButTheDoctorWarns() {
        unnamed.ok("mutex", "acquire", "m");
        named("file:../other").ok("mutex", "acquire", "n");

        unnamed.fails(3, "held", "mutex", "acquire", "m");
        unnamed.ok("mutex", "acquire", "n");
        assertThat(unnamed.ok("doctor").toString()).contains("is also used with file:");
    }

    @Test
    void ofSeveralNoneIsGuessedUntilOneIsChosen() {
        named("file:../typo").ok("status");
        named("file:../one").ok("mutex", "acquire", "one");
        unnamed.fails(3, "held", "mutex", "acquire", "one");
        named("file:../two").ok("mutex", "acquire", "two");

        assertThat(unnamed.fails(2, "invalid", "status").toString()).contains("one and file:", "store use");

        named("file:../two").ok("store", "use");
        unnamed.fails(3, "held", "mutex", "acquire", "two");
        named("file:.git/coord").ok("store", "use");
        unnamed.ok("mutex", "acquire", "two");
        assertThat(unnamed.ok("doctor").toString()).doesNotContain("also used with");
    }

    @Test
    void aMoveTakesEveryProcessAlong() {
        unnamed.ok("mutex", "acquire", "m");
        for (String next : new String[] {"jdbc:sqlite:../first.db", "file:../second"}) {
            unnamed.ok("store", "export", "../export.jsonl", "--seal");
            named(next).ok("store", "import", "../export.jsonl");

            unnamed.ok("mutex", "acquire", next);
            named(next).fails(3, "held", "mutex", "acquire", next);
        }
    }

    private Cli named(String url) {
        return unnamed.as("alice").with("COORD_STORE", url);
    }
}
