package dev.coord.git.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.git.GitRepository;
import dev.coord.git.disk.Disk;
import dev.coord.git.process.Finished;
import dev.coord.git.process.Launch;
import dev.coord.queue.Check;
import dev.coord.queue.Verdict;
import dev.coord.spi.repository.CheckResult;
import dev.coord.testkit.ScratchRepository;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class EndlessOutputTest {
    @TempDir
    Path root;

    /** Runs a command as a check in the repository around it, and prints the verdict. */
    public static void main(String[] command) {
        GitRepository repository = GitRepository.discover(Path.of("").toAbsolutePath());
        CheckResult result = new SlotRunner(repository, repository.root().resolveSibling("cache"))
                .run(repository.git().resolve("HEAD").orElseThrow(), List.of(), List.of(Check.command(command)));
        System.out.println(result.verdict());
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "cat /dev/zero"})
    void endlessLinesOrOneEndlessLineFailInASmallHeap(String command) {
        ScratchRepository repo = ScratchRepository.create(root.resolve("repo"));

        Finished merger = Launch.of(
                        repo.path(),
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-Xmx128m",
                                "-cp",
                                System.getProperty("java.class.path"),
                                EndlessOutputTest.class.getName(),
                                "sh",
                                "-c",
                                command))
                .run();

        assertThat(merger.output()).as(merger.errors()).startsWith("Failed").contains("It was ended, since it wrote");
        assertThat(Disk.list(repo.path().resolve(".git/coord/logs")))
                .singleElement()
                .satisfies(log -> assertThat(Files.size(log)).isLessThan(CheckLog.MOST_BYTES / 50));
    }

    @Test
    void aLambdaIsHeldToTheSameLimit() {
        ScratchRepository repo = ScratchRepository.create(root.resolve("repo"));
        Check logsOn = candidate -> {
            Path log = Disk.list(repo.path().resolve(".git/coord/logs")).get(0);
            try (RandomAccessFile sparse = new RandomAccessFile(log.toFile(), "rw")) {
                sparse.setLength(CheckLog.MOST_BYTES);
            }
            for (int line = 0; line < 1000; line++) {
                candidate.log("and more");
            }
            return Verdict.passed();
        };

        CheckResult result = new SlotRunner(GitRepository.discover(repo.path()), root.resolve("cache"))
                .run(repo.resolve("HEAD"), List.of(), List.of(Check.named("chatty", logsOn)));

        assertThat(result.verdict()).isInstanceOf(Verdict.Failed.class);
        assertThat(result.verdict().summary()).startsWith("It was ended, since it wrote more than 1 GiB");
    }
}
