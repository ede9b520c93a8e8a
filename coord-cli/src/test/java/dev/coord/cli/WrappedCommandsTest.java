package dev.coord.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.git.disk.Disk;
import dev.coord.git.process.Child;
import dev.coord.testkit.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The commands that coord starts: where they think they are, and what becomes of them when coord is killed. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class WrappedCommandsTest {
    /** It leaves a daemon, and then clears its environment. Neither can be found in the way that the other is. */
    private static final String AGENT = "daemon=$(sleep 600 >/dev/null & echo $!); echo unsaved > file;"
            + " exec env -i /bin/sh -c \"echo $daemon $$ started; exec sleep 600\"";

    @TempDir
    Path temp;

    private final List<Child> killed = new ArrayList<>();
    private final List<ProcessHandle> orphans = new ArrayList<>();
    private ScratchRepository repo;
    private Cli cli;

    @BeforeEach
    void createRepository() {
        repo = ScratchRepository.create(temp.resolve("repo"));
        cli = Cli.in(repo.path()).as("a");
    }

    @AfterEach
    void endWhatIsLeft() {
        orphans.forEach(ProcessHandle::destroyForcibly);
        killed.forEach(Child::close);
    }

    @Test
    void takingATaskOverEndsTheAgentOfAKilledRunAndNoOther() {
        Cli other =
                Cli.in(ScratchRepository.create(temp.resolve("other")).path()).as("a");
        List<String> agent = orphansOf(cli, "run", "t");
        List<String> sameNameElsewhere = orphansOf(other, "run", "t");
        List<String> otherTask = orphansOf(cli.as("c"), "run", "u");

        String worktree =
                cli.as("b").ok("start", "t", "--wait", "5m").path("worktree").asText();

        assertThat(agent).noneMatch(WrappedCommandsTest::isRunning);
        assertThat(sameNameElsewhere).allMatch(WrappedCommandsTest::isRunning);
        assertThat(otherTask).allMatch(WrappedCommandsTest::isRunning);
        assertThat(Path.of(worktree, "file")).hasContent("unsaved");
    }

    @Test
    void anotherCloneOnTheSameStoreEndsItToo() {
        repo.git("clone", "-q", ".", temp.resolve("clone").toString());
        Cli shared = cli.with("COORD_STORE", "file:" + temp.resolve("store"));
        List<String> agent = orphansOf(shared, "run", "t", "--supervise");

        shared.at(temp.resolve("clone")).as("b").ok("start", "t", "--wait", "5m");

        assertThat(agent).noneMatch(WrappedCommandsTest::isRunning);
    }

    @Test
    void theNextCommandUnderAMutexEndsThatOfAKilledHolder() {
        List<String> command = orphansOf(cli, "mutex", "run", "m");

        Cli.Result next = cli.as("b").spawn("mutex", "run", "m", "--wait", "5m", "--", "true");

        assertThat(next.status()).as(next.err()).isZero();
        assertThat(command).noneMatch(WrappedCommandsTest::isRunning);
    }

    @Test
    void agentsChecksStepsAndHooksAreToldTheirOwnDirectory() throws IOException {
        // A shell would mend the variable, and so hide the fault.
        Path probe = Files.writeString(temp.resolve("probe"), """
                #!/usr/bin/awk -f
                BEGIN {
                  "env -u PWD pwd -P" | getline real
                  print ARGV[1], (real == ENVIRON["PWD"] ? "right" : ENVIRON["PWD"]) >> "%s"
                  if (ARGV[1] == "agent") print "new" > "file"
                  print "{}"
                }
                """.formatted(temp.resolve("seen")));
        assertThat(probe.toFile().setExecutable(true)).isTrue();
        repo.commit(
                "coord.yaml",
                "queue: {checks: ['%s check']}\nworktrees: {post_create: [{run: '%s set-up'}]}\n"
                        .formatted(probe, probe));
        repo.commit(
                "flows/flow.yaml",
                "steps:\n  one: {run: '%s step', next: end}\n  end: {stop: succeeded}\n".formatted(probe));
        Files.createSymbolicLink(
                Files.createDirectories(repo.path().resolve(".git/hooks")).resolve("post-checkout"), probe);

        for (List<String> words : List.of(
                List.of("run", "t", "--commit", "--", probe.toString(), "agent"),
                List.of("queue", "run", "--until-empty"),
                List.of("workflow", "run", "flows/flow.yaml"))) {
            Cli.Result result = cli.with("PWD", temp.toString()).spawn(words.toArray(String[]::new));
            assertThat(result.status()).as(result.toString()).isZero();
        }

        assertThat(Files.readAllLines(temp.resolve("seen")))
                .contains("agent right", "check right", "set-up right", "step right", "0".repeat(40) + " right")
                .allMatch(line -> line.endsWith(" right"));
    }

    /** Runs the agent under a command, kills that command alone, and returns the agent's process ids. */
    private List<String> orphansOf(Cli where, String... words) {
        Child coord = where.launch(Stream.concat(Stream.of(words), Stream.of("--ttl", "10s", "--", "sh", "-c", AGENT))
                        .toArray(String[]::new))
                .start();
        killed.add(coord);
        assertThat(coord.awaitOutput("started")).as(coord::errors).isTrue();
        // The agent may be quicker than coord's note of its first process.
        while (Disk.list(Disk.userCache().resolve("running")).stream()
                .map(note -> Disk.read(note).orElse(""))
                .anyMatch(note -> note.startsWith(coord.pid() + "/") && note.contains("\n\n"))) {
            assertThat(coord.endsWithin(Duration.ofMillis(10))).isFalse();
        }
        ProcessHandle.of(coord.pid()).orElseThrow().destroyForcibly();
        List<String> pids =
                List.of(new String(coord.output(), UTF_8).split(" ")).subList(0, 2);
        pids.forEach(pid -> orphans.add(ProcessHandle.of(Long.parseLong(pid)).orElseThrow()));
        return pids;
    }

    private static boolean isRunning(String pid) {
        return Disk.read(Path.of("/proc", pid, "stat"))
                .filter(stat -> !stat.contains(") Z"))
                .isPresent();
    }
}
