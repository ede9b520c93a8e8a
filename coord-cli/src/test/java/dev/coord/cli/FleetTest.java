package dev.coord.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.event.Event;
import dev.coord.event.EventQuery;
import dev.coord.git.process.Child;
import dev.coord.git.process.Exit;
import dev.coord.queue.Check;
import dev.coord.queue.Merger;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.task.Task;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import dev.coord.testkit.ScratchRepository;
import dev.coord.work.Collected;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Agent processes work through a task graph while some are killed. The system properties {@code fleet.agents},
 * {@code fleet.tasks} and {@code fleet.seed} set its size; docs/worktrees.md has the command for the full one.
 */
@Tag("slow")
class FleetTest {
    private static final int AGENTS = Integer.getInteger("fleet.agents", 3);
    private static final int TASKS = Integer.getInteger("fleet.tasks", 10);
    private static final long SEED = Long.getLong("fleet.seed", 1);

    /** Notes each file in the ledger only once it is written, and waits to be killed if its task is marked for that. */
    private static final String AGENT = """
            set -e
            for needed in $(sed -n 's/^needs //p' "$COORD_BRIEF"); do
              test -d "$needed" || echo "$COORD_TASK started without $needed" >> "$LEDGER.faults"
            done
            mkdir -p "$COORD_TASK"
            echo committed > "$COORD_TASK/$COORD_TOKEN.committed"
            git add --all
            git -c user.name=Agent -c user.email=agent@localhost commit --quiet --message "Begin $COORD_TASK"
            echo "$COORD_TASK/$COORD_TOKEN.committed" >> "$LEDGER"
            echo draft > "$COORD_TASK/$COORD_TOKEN.draft"
            echo "$COORD_TASK/$COORD_TOKEN.draft" >> "$LEDGER"
            if mv "$LEDGER.doom.$COORD_TASK" "$LEDGER.victim.$COORD_AGENT" 2>/dev/null; then sleep 600; fi
            """;

    @TempDir
    Path dir;

    private final Random random = new Random(SEED);
    private final Map<String, Child> running = new LinkedHashMap<>();
    private ScratchRepository main;
    private GitAgent operator;
    private int launched;
    private int killed;

    @AfterEach
    void endAgents() {
        running.values().forEach(Child::close);
    }

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void everyTaskLandsOnceInOrderAndNoWorkIsLost() throws Exception {
        main = ScratchRepository.create(dir.resolve("main"));
        main.commit("coord.yaml", "tasks:\n  max_attempts: 100\n");
        List<TaskSpec> graph = graph();
        try (GitCoord coord = GitCoord.open(main.path())) {
            operator = coord.agent("operator");
            operator.tasks().addAll(graph);
            try (Merger merger = coord.queue().startMerger(Check.command("test", "-f", "README.md"))) {
                work();
            }

            List<String> landed = main.git(
                            "log",
                            "--first-parent",
                            "--reverse",
                            "--format=%(trailers:key=Coord-Task,valueonly)",
                            "main")
                    .lines()
                    .filter(line -> !line.isEmpty())
                    .toList();
            assertThat(landed)
                    .containsExactlyInAnyOrderElementsOf(
                            graph.stream().map(task -> task.id().value()).toList());
            graph.forEach(task -> task.after()
                    .forEach(needed -> assertThat(landed)
                            .containsSubsequence(needed.value(), task.id().value())));
            assertThat(dir.resolve("ledger.faults")).doesNotExist();
            List<String> written = Files.readAllLines(dir.resolve("ledger"));
            assertThat(written.size()).isGreaterThanOrEqualTo(2 * (TASKS + TASKS / 10));
            assertThat(main.git("ls-tree", "-r", "--name-only", "main").lines()).containsAll(written);

            Collected collected = operator.worktrees().gc();
            assertThat(collected.skipped()).isEmpty();
            assertThat(main.path().resolve(".worktrees")).isEmptyDirectory();
            assertThat(main.git("status", "--porcelain")).isEmpty();
            main.git("fsck", "--no-dangling");
            Map<String, Long> events = operator.events().stream(EventQuery.all())
                    .collect(Collectors.groupingBy(Event::kind, Collectors.counting()));
            System.out.printf(
                    Locale.ROOT,
                    "fleet: %d agents, %d tasks landed, %d kills, %d hand-overs, %d starts undone, %d files written and landed, %d worktrees collected%n",
                    AGENTS,
                    landed.size(),
                    killed,
                    events.getOrDefault("WorkHandedOver", 0L),
                    events.getOrDefault("StartUndone", 0L),
                    written.size(),
                    collected.removed().size());
        }
    }

    private List<TaskSpec> graph() {
        List<TaskSpec> graph = new ArrayList<>();
        for (int i = 0; i < TASKS; i++) {
            String[] after = i == 0
                    ? new String[0]
                    : random.ints(random.nextInt(3), 0, i)
                            .distinct()
                            .mapToObj(n -> "t" + n)
                            .toArray(String[]::new);
            graph.add(TaskSpec.of("t" + i)
                    .withAfter(after)
                    .withBody(Stream.of(after).map(id -> "needs " + id + "\n").collect(Collectors.joining())));
        }
        return graph;
    }

    /** There is a kill for every fifth task. Half strike with work in the worktree, and half wherever a holder then is. */
    private void work() throws Exception {
        for (int task : random.ints(0, TASKS).distinct().limit(TASKS / 10).toArray()) {
            Files.createFile(dir.resolve("ledger.doom.t" + task));
        }
        Deque<Integer> killAt = new ArrayDeque<>(
                random.ints(TASKS / 10, 0, TASKS * 9 / 10).sorted().boxed().toList());
        IntStream.range(0, AGENTS).forEach(i -> launch());
        while (!running.isEmpty()) {
            for (String name : List.copyOf(running.keySet())) {
                if (Files.exists(dir.resolve("ledger.victim." + name))) {
                    kill(name);
                } else if (ProcessHandle.of(running.get(name).pid()).isEmpty()) {
                    try (Child ended = running.remove(name)) {
                        assertThat(ended.await())
                                .as(name + ": " + ended.errors())
                                .isEqualTo(new Exit.Exited(0));
                    }
                }
            }
            List<Task> open = operator.tasks().unfinished();
            List<String> holders = open.stream()
                    .filter(task -> task.state() == TaskState.HELD)
                    .map(Task::agent)
                    .filter(running::containsKey)
                    .toList();
            if (!killAt.isEmpty() && TASKS - open.size() >= killAt.peek() && !holders.isEmpty()) {
                killAt.remove();
                kill(holders.get(random.nextInt(holders.size())));
            }
            Thread.sleep(50);
        }
    }

    private void launch() {
        String name = "agent-" + launched++;
        running.put(
                name,
                Cli.in(main.path())
                        .as(name)
                        .with("LEDGER", dir.resolve("ledger").toString())
                        .launch("run", "--commit", "--until-empty", "--ttl", "30m", "--", "sh", "-c", AGENT)
                        .timeout(Duration.ofMinutes(30))
                        .start());
    }

    /** Kills the process and its children outright, and shortens its lease so that the test need not sit it out. */
    private void kill(String name) {
        try (Child agent = running.remove(name)) {
            ProcessHandle.of(agent.pid()).ifPresent(process -> {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            });
            agent.await();
        }
        killed++;
        operator.leases().list().stream()
                .filter(lease -> lease.agent().equals(name))
                .forEach(lease -> operator.leases().renew(lease.resource(), lease.token(), Duration.ofMillis(1)));
        launch();
    }
}
