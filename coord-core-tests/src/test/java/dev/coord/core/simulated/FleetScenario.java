package dev.coord.core.simulated;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Token;
import dev.coord.event.Event;
import dev.coord.event.EventKinds;
import dev.coord.fleet.Attempt;
import dev.coord.fleet.Fleet;
import dev.coord.fleet.FleetReport;
import dev.coord.fleet.Pool;
import dev.coord.queue.Verdict;
import dev.coord.task.AttemptRecord;
import dev.coord.task.Ending;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import dev.coord.task.Tasks;
import dev.coord.testkit.InMemoryProject;
import dev.coord.testkit.InMemoryQueue;
import dev.coord.testkit.check.Invariant;
import dev.coord.testkit.sim.Actor;
import dev.coord.testkit.sim.World;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Two processes, each a fleet of one worker, that are restarted when they crash; a collector of worktrees; and a person.
 * Whatever happens to them, each story must come to its end, with no work lost and no task blamed.
 */
final class FleetScenario {
    enum Story {
        DONE,
        SPLIT,
        QUESTION,
        FAILS_ONCE,
        LATER,
        OUTAGE,
        CANCEL,
        SAME_FILE
    }

    /** A fault in a harness, for the checks to find. */
    enum Bug {
        NONE,
        SPLITS_IN_TWO_COMMITS,
        DISCARDS_EARLIER_WORK
    }

    private static final TaskId TASK = new TaskId("task");
    private static final Duration NIGHT = Duration.ofHours(1);
    private static final Duration OUTAGE = Duration.ofSeconds(15);

    private final World world;
    private final Story story;
    private final boolean lands;
    private final Bug bug;
    private final InMemoryQueue queue = InMemoryQueue.checkedBy(files -> Verdict.passed());
    private final InMemoryProject project = InMemoryProject.of(queue);
    private final Set<Token> runs = new HashSet<>();
    /** The files that were written while their grant was the task's latest. */
    private final Map<TaskId, Set<String>> written = new HashMap<>();

    private final Instant start;

    /** @param lands whether the fleets have mergers */
    FleetScenario(World world, Story story, boolean lands, Bug bug) {
        this.world = world;
        this.story = story;
        this.lands = lands;
        this.bug = bug;
        start = world.now();
    }

    void setUp() {
        world.agent("planner").tasks().add(TaskSpec.of("task"));
        if (story == Story.OUTAGE || story == Story.SAME_FILE) {
            world.agent("planner").tasks().add(TaskSpec.of("other"));
        }
        world.actor("north", this::runFleet).restartOnCrash();
        world.actor("south", this::runFleet).restartOnCrash();
        world.actor("janitor", me -> {
            me.sleep(Duration.ofMillis(500L * world.choose(5)));
            project.worker(me.agent()).worktrees().gc();
        });
        if (story == Story.CANCEL) {
            world.actor("person", me -> {
                        me.sleep(Duration.ofMillis(400L * world.choose(3)));
                        Races.insist(me, () -> me.agent().tasks().cancel(TASK));
                    })
                    .restartOnCrash();
        }
        world.verify(
                Invariant.atMostOnce(EventKinds.TASK_DONE, "task"),
                Invariant.atMostOnce(EventKinds.TASK_SPLIT, "task"));
        world.afterwards(this::verify);
    }

    private void runFleet(Actor me) throws InterruptedException {
        Fleet.Builder plan = project.fleet(me.coordinator())
                .withoutWatchdog()
                .pool(Pool.of("builder", 1, attempt -> handle(me, attempt)).withTtl(Duration.ofSeconds(30)));
        try (Fleet fleet = Races.insist(me, (lands ? plan : plan.withoutMerger())::start)) {
            for (FleetReport report = fleet.awaitIdle(NIGHT);
                    report.unfinished().stream().anyMatch(task -> !isAtItsEnd(task));
                    report = fleet.awaitIdle(NIGHT)) {
                assertThat(report.idle()).as("%s", report).isTrue();
                assertThat(world.now()).as("%s", report).isBefore(start.plus(NIGHT));
                if (story == Story.QUESTION) {
                    Races.insist(me, () -> me.agent().tasks().answer(TASK, "Blue."));
                }
                me.sleep(Duration.ofSeconds(1));
            }
        }
    }

    private boolean isAtItsEnd(Task task) {
        return !lands && task.state() == TaskState.SUBMITTED;
    }

    private Ending handle(Actor me, Attempt attempt) throws IOException, InterruptedException {
        TaskId task = attempt.task().id();
        Token token = attempt.manifest().token();
        check(() -> assertThat(runs.add(token))
                .as("the first run under token %s", token)
                .isTrue());
        if (story == Story.OUTAGE && world.now().isBefore(start.plus(OUTAGE))) {
            me.sleep(Duration.ofSeconds(1));
            return Ending.failed("Out of quota.");
        }
        if (task.value().startsWith("part") && !lands) {
            return Ending.nothingToDo("It is there.");
        }
        if (bug == Bug.DISCARDS_EARLIER_WORK
                && attempt.earlier().stream().anyMatch(earlier -> earlier.ending() == Ending.Kind.LOST)) {
            for (String name : written.getOrDefault(task, Set.of())) {
                Files.deleteIfExists(attempt.worktree().resolve(name));
            }
        }
        if (isLatest(task, token)) {
            for (String name : written.getOrDefault(task, Set.of())) {
                boolean isThere = Files.exists(attempt.worktree().resolve(name));
                check(() -> assertThat(isThere)
                        .as("%s reaches the attempt with token %s", name, token)
                        .isTrue());
            }
            written.computeIfAbsent(task, id -> new TreeSet<>()).add(write(attempt, task + "-" + token, "work"));
        }
        me.sleep(Duration.ofMillis(700));
        if (world.choose(2) == 1) {
            attempt.allowWorktreeReuse();
        }
        return ending(me, attempt);
    }

    private Ending ending(Actor me, Attempt attempt) throws IOException {
        boolean isFirst = attempt.earlier().stream()
                .allMatch(earlier -> earlier.ending() == Ending.Kind.LOST || earlier.ending() == Ending.Kind.STOPPED);
        return switch (story) {
            case SPLIT -> attempt.task().id().equals(TASK) ? splitOrFinish(me, attempt) : Ending.done("A part.");
            case QUESTION ->
                attempt.brief().contains("Blue.") ? Ending.done("It is blue.") : Ending.question("Which colour?");
            case FAILS_ONCE -> attempt.brief().contains("No luck.") ? Ending.done("Lucky.") : Ending.failed("No luck.");
            case LATER -> isFirst ? Ending.later(Duration.ofSeconds(3)) : Ending.done("Now.");
            case SAME_FILE ->
                Ending.done(write(attempt, "shared", attempt.task().id().value()));
            case DONE, OUTAGE, CANCEL -> Ending.done("Done.");
        };
    }

    private Ending splitOrFinish(Actor me, Attempt attempt) {
        List<TaskSpec> parts = List.of(TaskSpec.of("part-1"), TaskSpec.of("part-2"));
        if (attempt.dependencies().isEmpty()) {
            if (bug == Bug.SPLITS_IN_TWO_COMMITS) {
                me.agent().tasks().add(TaskSpec.of("part-0"));
            }
            return Ending.split(parts);
        }
        check(() -> assertThat(attempt.dependencies())
                .extracting(Task::state)
                .containsExactly(TaskState.DONE, TaskState.DONE));
        if (isLatest(TASK, attempt.manifest().token())) {
            List<String> missing = attempt.dependencies().stream()
                    .flatMap(part -> written.getOrDefault(part.id(), Set.of()).stream())
                    .filter(name -> !Files.exists(attempt.worktree().resolve(name)))
                    .toList();
            check(() -> assertThat(missing)
                    .as("the parts' work that is not merged in")
                    .isEmpty());
        }
        return Ending.done("All parts are in.");
    }

    private static String write(Attempt attempt, String name, String content) throws IOException {
        try (OutputStream out = Files.newOutputStream(attempt.worktree().resolve(name))) {
            out.write(content.getBytes(UTF_8));
        }
        return name;
    }

    private boolean isLatest(TaskId task, Token token) {
        return Races.ofKind(world, EventKinds.TASK_STARTED).stream()
                .filter(event -> event.text("task").equals(Optional.of(task.value())))
                .noneMatch(event -> Long.parseLong(event.text("token").orElseThrow()) > token.value());
    }

    /** A worker would take an assertion in its handler for a failed attempt. */
    private void check(Runnable assertion) {
        try {
            assertion.run();
        } catch (AssertionError e) {
            world.afterwards(() -> {
                throw e;
            });
        }
    }

    private void verify() {
        Tasks tasks = world.agent("auditor").tasks();
        for (Task task : tasks.list()) {
            List<AttemptRecord> attempts = tasks.attempts(task.id());
            assertThat(task.state())
                    .as("%s after %s", task.id(), attempts)
                    .isIn(
                            lands ? TaskState.DONE : TaskState.SUBMITTED,
                            TaskState.DONE,
                            story == Story.CANCEL ? TaskState.CANCELLED : TaskState.DONE);
            assertThat(attempts)
                    .allSatisfy(attempt ->
                            assertThat(attempt.ending()).as("%s", attempt).isNotNull());
            assertThat(attempts.stream().filter(AttemptRecord::counted))
                    .as("what counts against %s", task.id())
                    .hasSize(task.failures());
            if (story != Story.OUTAGE) {
                assertThat(task.failures()).as("%s", attempts).isEqualTo(story == Story.FAILS_ONCE ? 1 : 0);
            }
            if (lands && task.state() == TaskState.DONE) {
                assertThat(project.files().keySet()).containsAll(written.getOrDefault(task.id(), Set.of()));
            }
        }
        queue.assertWhatLandedWasChecked();
        verifyThatASplitIsOneCommit();
        if (!world.hasFaulted() && story != Story.CANCEL && story != Story.SAME_FILE) {
            assertThat(runs)
                    .as("the runs with no fault")
                    .hasSize(story == Story.SPLIT ? 4 : story == Story.OUTAGE ? 5 : story == Story.DONE ? 1 : 2);
        }
    }

    private void verifyThatASplitIsOneCommit() {
        Set<Long> splits = Races.ofKind(world, EventKinds.TASK_SPLIT).stream()
                .map(this::revisionOf)
                .collect(Collectors.toSet());
        assertThat(splits).hasSize(story == Story.SPLIT ? 1 : 0);
        assertThat(Races.ofKind(world, EventKinds.TASK_ADDED))
                .filteredOn(event -> !event.agent().equals("planner"))
                .allSatisfy(event -> assertThat(splits).contains(revisionOf(event)));
        assertThat(Races.ofKind(world, EventKinds.TASK_RELEASED))
                .filteredOn(event -> event.text("ending").equals(Optional.of("split")))
                .map(this::revisionOf)
                .containsExactlyElementsOf(splits);
    }

    private long revisionOf(Event event) {
        return world.store().events(event.seq() - 1, 1).events().get(0).revision();
    }
}
