package dev.coord.git.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.CommitId;
import dev.coord.git.GitRepository;
import dev.coord.git.disk.Disk;
import dev.coord.queue.Check;
import dev.coord.queue.NamedCheck;
import dev.coord.queue.Verdict;
import dev.coord.spi.repository.CheckResult;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class SlotRunnerTest {
    @TempDir
    Path root;

    private ScratchRepository repo;
    private SlotRunner runner;
    private CommitId commit;

    @BeforeEach
    void create() {
        repo = ScratchRepository.create(root.resolve("repo"));
        repo.commit(".gitignore", "build/\n");
        commit = repo.commit("tracked.txt", "clean\n");
        runner = new SlotRunner(GitRepository.discover(repo.path()), root.resolve("cache"));
    }

    @Test
    void aSlotKeepsIgnoredOutputAndLosesEverythingElse() {
        assertThat(run(sh("mkdir build; touch build/warm stray; git init -q nested; echo dirty > tracked.txt;"
                        + " touch staged; git add staged; git checkout -q -b wandered")))
                .returns(Verdict.passed(), CheckResult::verdict);

        assertThat(run(sh("test -f build/warm && test -z \"$(git status --porcelain)\" && grep -q clean tracked.txt"
                        + " && ! git symbolic-ref -q HEAD")))
                .returns(Verdict.passed(), CheckResult::verdict);
        assertThat(repo.path().resolve(".git/coord/logs")).isEmptyDirectory();
    }

    @Test
    void aSlotThatACheckHasWreckedIsMadeAnew() {
        run(sh("rm .git"));

        assertThat(run(sh("test $(git rev-parse HEAD) = " + commit))).returns(Verdict.passed(), CheckResult::verdict);
        assertThat(repo.git("worktree", "list").lines()).hasSize(2);
    }

    @Test
    void aSlotWhoseRecordIsHalfWrittenOrWhoseCacheWasEmptiedIsMadeAnew() throws IOException {
        run(sh("true"));
        Files.writeString(
                Disk.list(repo.path().resolve(".git/worktrees")).get(0).resolve("commondir"), "");
        assertThat(run(sh("true"))).returns(Verdict.passed(), CheckResult::verdict);

        Disk.delete(root.resolve("cache"));
        assertThat(run(sh("true"))).returns(Verdict.passed(), CheckResult::verdict);
        assertThat(repo.git("worktree", "list").lines()).hasSize(2);
    }

    @Test
    void aCheckThatPrintsWithoutEndFailsAndLeavesLittle() {
        CheckResult result = run(printing(CheckLog.MOST_BYTES + 1, "sleep 600"));

        assertThat(result.verdict()).isInstanceOf(Verdict.Failed.class);
        assertThat(result.verdict().summary()).startsWith("It was ended, since it wrote more than 1 GiB");
        assertThat(Path.of(result.log()).toFile().length()).isLessThan(CheckLog.MOST_BYTES / 100);
    }

    @Test
    void theOldestLogsMakeRoomForLongOnes() {
        Check fails = printing(CheckLog.MOST_BYTES * 2 / 5, "exit 1");
        List<Path> kept =
                Stream.generate(() -> Path.of(run(fails).log())).limit(3).toList();

        assertThat(logs()).isEqualTo(kept.subList(1, 3));
    }

    @Test
    void aTimeoutIsNoFailureAndEndsTheGrandchildren() throws IOException {
        Path pid = root.resolve("pid");
        NamedCheck hangs = sh("(sleep 600 & echo $! > '" + pid + "'); echo started; sleep 600");

        Verdict verdict = Stream.of(1, 4, 30)
                .map(seconds ->
                        run(hangs.withTimeout(Duration.ofSeconds(seconds))).verdict())
                .filter(result -> result.summary().contains("started"))
                .findFirst()
                .orElseThrow();

        assertThat(verdict).isInstanceOf(Verdict.TimedOut.class);
        assertThat(isRunning(Files.readString(pid).strip())).isFalse();
    }

    @Test
    void aCheckHasPassedEvenIfItsDaemonKeepsTheOutputOpen() {
        assertThat(run(sh("sleep 600 & echo done"))).returns(Verdict.passed(), CheckResult::verdict);
    }

    @Test
    void theKindsOfResultAreKeptApart() {
        Check asserts = candidate -> {
            throw new AssertionError("expected 2");
        };
        Check crashes = candidate -> {
            throw new IOException("no network");
        };

        assertThat(run(asserts).verdict()).isEqualTo(Verdict.failed("expected 2"));
        assertThat(run(sh("exit 3")).verdict()).isInstanceOf(Verdict.Failed.class);
        assertThat(run(crashes).verdict()).isInstanceOf(Verdict.CouldNotRun.class);
        assertThat(run(sh("no-such-program-anywhere")).verdict()).isInstanceOf(Verdict.CouldNotRun.class);
        assertThat(runner.run(commit, List.of(sh("exit 1")), List.of(sh("true")))
                        .verdict())
                .isInstanceOf(Verdict.CouldNotRun.class);
    }

    @Test
    void aLambdaThatWillNotStopNeverSharesItsSlot() {
        List<Path> slots = new CopyOnWriteArrayList<>();
        Semaphore release = new Semaphore(0);
        Check stubborn = candidate -> {
            slots.add(candidate.directory());
            release.acquireUninterruptibly();
            return Verdict.passed();
        };

        CheckResult late = run(Check.named("stubborn", stubborn).withTimeout(Duration.ofMillis(1)));
        run(candidate -> slots.add(candidate.directory()) ? Verdict.passed() : Verdict.failed(""));
        release.release();

        assertThat(late.verdict()).isInstanceOf(Verdict.TimedOut.class);
        assertThat(slots).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void aSummaryIsShortPlainText() {
        String output = "\u001b[31merror: first\u001b[0m\r\n" + "noise\n".repeat(1000) + "x".repeat(100_000) + "\u0007";

        assertThat(OutputSummary.of("It failed.", output))
                .startsWith("It failed.\nerror: first\n...\nnoise\n")
                .endsWith("\n" + "x".repeat(200) + "...");
    }

    private CheckResult run(Check check) {
        return runner.run(commit, List.of(), List.of(Check.named("tests", check)));
    }

    /** Its output is a hole, which takes no room on the disk. */
    private Check printing(long bytes, String then) {
        return candidate -> {
            try (RandomAccessFile log =
                    new RandomAccessFile(Collections.max(logs()).toFile(), "rw")) {
                log.setLength(bytes);
            }
            return candidate.exec(List.of("sh", "-c", then));
        };
    }

    private List<Path> logs() {
        return Disk.list(repo.path().resolve(".git/coord/logs"));
    }

    private static NamedCheck sh(String script) {
        return Check.command("sh", "-c", script);
    }

    /** A process that has ended, and that nobody has reaped, has no command. */
    private static boolean isRunning(String pid) {
        return ProcessHandle.of(Long.parseLong(pid))
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    @Test
    void aSubmoduleLosesWhatACheckWroteInIt() {
        ScratchRepository library = ScratchRepository.create(root.resolve("library"));
        library.commit(".gitignore", "warm\n");
        repo.git(
                "-c",
                "protocol.file.allow=always",
                "submodule",
                "add",
                library.path().toString(),
                "lib");
        commit = repo.commitAll("Add the library");
        assertThat(
                        run(
                                sh(
                                        "git -c protocol.file.allow=always submodule update --init && cd lib && touch warm stray && echo x > README.md")))
                .returns(Verdict.passed(), CheckResult::verdict);

        assertThat(run(sh("cd lib && test -f warm && test -z \"$(git status --porcelain)\"")))
                .returns(Verdict.passed(), CheckResult::verdict);
    }

    @ParameterizedTest
    @ValueSource(strings = {".gitignore", "part/.gitignore"})
    void aStrayFileDoesNotStayBecauseTheNextCandidateIgnoresIt(String rules) {
        run(sh("mkdir part; touch part/stray"));
        commit = repo.commit(rules, "stray\n");

        assertThat(run(sh("test ! -e part/stray"))).returns(Verdict.passed(), CheckResult::verdict);
    }
}
