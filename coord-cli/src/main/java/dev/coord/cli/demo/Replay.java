package dev.coord.cli.demo;

import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.cli.program.ThisProgram;
import dev.coord.event.Event;
import dev.coord.event.EventKinds;
import dev.coord.event.EventQuery;
import dev.coord.git.process.Child;
import dev.coord.queue.Check;
import dev.coord.queue.Merger;
import dev.coord.queue.MergerOptions;
import dev.coord.queue.QueueSettings;
import dev.coord.runtime.GitAgent;
import dev.coord.runtime.GitCoord;
import dev.coord.runtime.Settings;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import dev.coord.task.Tasks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Has agents redo a repository's recent commits side by side, and lands them through the queue. */
final class Replay {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    private final DemoDirectory stage;
    private final ReplayedHistory history;
    private final int agents;
    private final List<String> check;
    private final Set<TaskId> retried = new HashSet<>();

    Replay(DemoDirectory stage, ReplayedHistory history, int agents, List<String> check) {
        this.stage = stage;
        this.history = history;
        this.agents = agents;
        this.check = check;
    }

    /** Opens the clone with the replay's settings, whatever its own {@code coord.yaml} says. One rejection parks a task. */
    static GitCoord open(Path clone) {
        return GitCoord.builder(clone)
                .settings(Settings.DEFAULT
                        .withWork(work -> work.target("main"))
                        .withTasks(tasks -> tasks.withMaxAttempts(1)))
                .open();
    }

    DemoReport run() {
        stage.configure();
        stage.git()
                .run(
                        "checkout",
                        "--quiet",
                        "--force",
                        "-B",
                        "main",
                        history.base().value());
        stage.say("Rewound a clone in " + stage.repository() + " by "
                + history.tasks().size() + " commits, which " + agents + " agents now redo.");
        stage.say(
                history.tasks().stream().filter(task -> task.after().isEmpty()).count()
                        + " can start at once; the others wait for earlier ones that touch their files.\n");
        QueueSettings settings = QueueSettings.builder()
                .checks(check.isEmpty() ? List.of() : List.of(Check.command(check)))
                .build();
        try (GitCoord coord = open(stage.repository())) {
            GitAgent planner = coord.agent("planner");
            planner.tasks().addAll(history.tasks());
            List<Child> workers = IntStream.rangeClosed(1, agents)
                    .mapToObj(
                            n -> stage.startInteractive(ThisProgram.command(ReplayAgent.class), List.of("agent-" + n)))
                    .toList();
            try (Merger merger = coord.queue()
                    .startMerger(new MergerOptions(
                            MergerOptions.DEFAULT.ttl(), MergerOptions.DEFAULT.poll(), own -> settings))) {
                supervise(planner, workers);
            }
            return DemoReport.read(coord, stage, history.base(), history.finalTree());
        }
    }

    private void supervise(GitAgent planner, List<Child> workers) {
        EventQuery news = EventQuery.all().kinds(EventKinds.TASK_DONE, EventKinds.TASK_PARKED);
        while (true) {
            List<Task> open = planner.tasks().unfinished();
            List<Task> firstFailures = open.stream()
                    .filter(task -> task.state() == TaskState.PARKED && !retried.contains(task.id()))
                    .toList();
            boolean over = firstFailures.isEmpty()
                    && open.stream()
                            .allMatch(task -> task.state() == TaskState.PARKED || task.state() == TaskState.BLOCKED);
            for (Event event : planner.events().await(news, over ? Duration.ZERO : BETWEEN_LOOKS)) {
                tell(planner.tasks().get(new TaskId(event.text("task").orElseThrow())), event);
                news = news.after(event.seq());
            }
            if (over) {
                return;
            }
            firstFailures.forEach(task -> retryAfterAllEarlier(planner.tasks(), task));
            workers.forEach(worker -> DemoDirectory.expect(
                    ProcessHandle.of(worker.pid())
                            .filter(ProcessHandle::isAlive)
                            .isPresent(),
                    "every agent to go on: " + worker.errors()));
            String paused = planner.queue().status().paused();
            if (paused != null) {
                throw new RefusedException(Refusal.of(
                        ErrorCode.PAUSED, "The queue is paused: " + paused, "Check the command given with --check."));
            }
        }
    }

    /** The files that a commit touches do not show all that it needs, so a failure may only mean "too early". */
    private void retryAfterAllEarlier(Tasks tasks, Task task) {
        retried.add(task.id());
        String[] earlier = history.tasks().stream()
                .map(TaskSpec::id)
                .takeWhile(id -> !id.equals(task.id()))
                .map(TaskId::value)
                .toArray(String[]::new);
        tasks.update(task.spec().withAfter(earlier)).orElseThrow();
        tasks.retry(task.id()).orElseThrow();
    }

    private void tell(Task task, Event event) {
        if (event.kind().equals(EventKinds.TASK_DONE)) {
            stage.say("landed    " + task.id() + "  " + event.text("holder").orElse("") + "  " + task.title());
            return;
        }
        String why = task.lastRejection() == null
                ? ""
                : task.lastRejection().summary().lines().findFirst().orElse("");
        stage.say("rejected  " + task.id() + "  " + why
                + (retried.contains(task.id())
                        ? " It still fails, with all earlier tasks landed."
                        : " It is tried again once all earlier tasks have landed."));
    }
}
