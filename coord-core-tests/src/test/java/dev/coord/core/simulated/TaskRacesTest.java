package dev.coord.core.simulated;

import static dev.coord.core.simulated.Races.THREE;
import static dev.coord.core.simulated.Races.TTL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Session;
import dev.coord.core.task.AttemptTerms;
import dev.coord.core.task.GrantRules;
import dev.coord.core.task.StartTerms;
import dev.coord.core.task.TaskGrant;
import dev.coord.event.Event;
import dev.coord.task.Task;
import dev.coord.task.TaskId;
import dev.coord.task.TaskSettings;
import dev.coord.task.TaskSpec;
import dev.coord.task.TaskState;
import dev.coord.task.Tasks;
import dev.coord.testkit.check.Invariant;
import dev.coord.testkit.sim.Actor;
import dev.coord.testkit.sim.World;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TaskRacesTest {
    private static final StartTerms NEXT = new StartTerms(
            null,
            List.of(),
            null,
            List.of(),
            false,
            TTL,
            true,
            Set.of(),
            List.of(),
            AttemptTerms.of(TaskSettings.DEFAULT, null, null));

    @Test
    void taskHasOneHolderStartsAfterItsDependencyAndIsDoneOnce() {
        Races.explore(world -> {
            Tasks backlog = world.agent("planner").tasks();
            backlog.addAll(List.of(
                    TaskSpec.of("a").withClaims("src/**").withExclusiveClaims(),
                    TaskSpec.of("b").withAfter("a"),
                    TaskSpec.of("c").withClaims("src/c/*")));
            THREE.forEach(name -> world.actor(name, me -> work(world, me)));
            world.verify(
                    TaskRacesTest::oneHolderInOrder,
                    ClaimRacesTest::exclusiveMeansAlone,
                    Invariant.atMostOnce("TaskDone", "task"),
                    Invariant.atMostOnce("TaskStarted", "branch"));
        });
    }

    @Test
    void concurrentChangesNeverCloseACycleNorStrandADependent() {
        Races.explore(world -> {
            Tasks backlog = world.agent("planner").tasks();
            backlog.addAll(List.of(TaskSpec.of("a"), TaskSpec.of("b"), TaskSpec.of("c")));
            world.actor("alice", me -> dependUnlessCyclic(me, "a", "b"));
            world.actor("bob", me -> dependUnlessCyclic(me, "b", "a"));
            world.actor("carol", me -> me.agent().tasks().complete(new TaskId("c")));
            world.actor("dave", me -> me.agent().tasks().add(TaskSpec.of("d").withAfter("c")));
            world.afterwards(() -> {
                Map<String, Task> tasks = new HashMap<>();
                backlog.list().forEach(task -> tasks.put(task.id().value(), task));
                assertThat(tasks.get("a").after().isEmpty()
                                || tasks.get("b").after().isEmpty())
                        .isTrue();
                if (tasks.containsKey("d")) {
                    assertThat(tasks.get("d").state())
                            .isEqualTo(tasks.get("c").state() == TaskState.DONE ? TaskState.READY : TaskState.BLOCKED);
                }
            });
        });
    }

    private static void work(World world, Actor me) throws InterruptedException {
        Session session = new Engine(world.store(), world.platform(), Duration.ofSeconds(30)).session(me.name());
        me.sleep(TTL.multipliedBy(world.choose(2)));
        Outcome<TaskGrant> started = session.update(tx -> GrantRules.start(tx, NEXT, TaskSettings.DEFAULT));
        if (!started.isOk()) {
            return;
        }
        TaskId task = started.orElseThrow().task().id();
        Token token = started.orElseThrow().lease().token();
        me.sleep(TTL.multipliedBy(world.choose(2)));
        switch (world.choose(4)) {
            case 0, 1 -> me.agent().tasks().complete(task, token);
            case 2 -> session.update(tx -> GrantRules.renew(tx, task, token, null));
            default -> session.update(tx -> GrantRules.release(tx, task, token, GrantRules.released(null)));
        }
    }

    private static void dependUnlessCyclic(Actor me, String task, String on) {
        try {
            me.agent().tasks().update(TaskSpec.of(task).withAfter(on));
        } catch (NotAppliedException e) {
            if (e.code() != ErrorCode.INVALID) {
                throw e;
            }
        }
    }

    /** Each grant has a branch of its own, so the leases of one task are followed here, by the task that they are for. */
    private static void oneHolderInOrder(List<Event> log) {
        Map<String, Event> leases = new HashMap<>();
        Map<String, Optional<String>> newestToken = new HashMap<>();
        Set<String> done = new HashSet<>();
        for (Event event : log) {
            String task = event.text("task").orElse("");
            switch (event.kind()) {
                case "LeaseGranted", "LeaseRevived" ->
                    assertThat(leases.put(task, event))
                            .as("the holder before %s", event)
                            .isNull();
                case "LeaseReleased", "LeaseExpired" -> leases.remove(task);
                case "TaskStarted" -> {
                    assertThat(done).doesNotContain(task).containsAll(task.equals("b") ? Set.of("a") : Set.of());
                    newestToken.put(task, event.text("token"));
                }
                case "TaskRevived" -> assertThat(event.text("token")).isEqualTo(newestToken.get(task));
                case "TaskDone" -> {
                    assertThat(event.text("holder"))
                            .as("who completes %s", task)
                            .contains(event.agent());
                    done.add(task);
                }
                default -> {}
            }
        }
    }
}
