package dev.coord.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.CoordException;
import dev.coord.ErrorCode;
import dev.coord.testkit.check.GuardedResource;
import dev.coord.testkit.check.Invariant;
import dev.coord.testkit.sim.Actor;
import dev.coord.testkit.sim.Simulation;
import dev.coord.testkit.sim.World;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One run with a step of every kind that needs no process, in the simulator. */
@Tag("slow")
class WorkflowRacesTest {
    /** A fault may hold a handler up until its timeout, so each has attempts to spare. */
    private static final String RELEASE = """
            name: release
            agents: {writer: }
            steps:
              plan: {handler: plan, produces: {shards: list<int>}, retry: &often {attempts: 9}, next: build}
              build:
                each: {shard: shards}
                limit: 2
                parallel: {one: {handler: build, with: [shard], produces: {built: int}, retry: *often}}
                next: notes
              notes: {task: Write the notes, agent: writer, next: approve}
              approve: {gate: Release it, produces: {version: string}, next: deploy}
              deploy: {handler: effect, retry: *often, once: true, verify: {handler: look}, produces: {url: string}, next: announce}
              announce: {handler: effect, retry: *often, once: true, next: done}
              done: {stop: succeeded, with: [built, version, url]}
            """;

    private static final Map<String, Object> RESULT =
            Map.of("built", List.of(10L, 20L, 30L), "version", "1.0", "url", "/v1");

    @TempDir
    Path dir;

    @Test
    void crashedAtEveryPointARunEndsAlikeAndNoEffectRepeats() {
        Workflow workflow = Workflow.parse(dir.resolve("release.yaml"), RELEASE);
        Set<Long> crashedAfter = new TreeSet<>();
        AtomicLong total = new AtomicLong();
        Simulation simulation = Simulation.of(world -> {
            Site site = new Site(world, workflow, true);
            world.actor("runner", me -> {
                        if (me.restarts() > 0) {
                            crashedAfter.add(checkpoints(world));
                        }
                        site.drive(me);
                    })
                    .restartOnCrash();
            world.afterwards(() -> total.compareAndSet(0, checkpoints(world)));
        });

        simulation.replay("0:");
        int point = 1;
        while (simulation.replay("0:runner@" + point + "=crash").schedule().size() > 0) {
            point++;
        }

        assertThat(crashedAfter)
                .containsAll(LongStream.rangeClosed(0, total.get()).boxed().toList());
    }

    /** A runner that was only paused may yet act, so here each effect has a verify step that fences it. */
    @Test
    void twoRunnersUnderAllFaultsEndAlikeAndNoEffectRepeats() {
        Workflow workflow = Workflow.parse(
                dir.resolve("release.yaml"),
                RELEASE.replace("once: true, next", "once: true, verify: {handler: look}, next"));
        Simulation.of(world -> {
                    Site site = new Site(world, workflow, false);
                    world.actor("left", site::drive).restartOnCrash();
                    world.actor("right", site::drive).restartOnCrash();
                })
                .explore(60);
    }

    /** An answer is stored with two events. */
    private static long checkpoints(World world) {
        return world.events().stream()
                .filter(event ->
                        event.source().equals("workflow") && !event.kind().equals("WorkflowAnswered"))
                .count();
    }

    /** What stands outside the run: the site that it changes, and a person who answers truthfully and does its task. */
    private final class Site {
        private final GuardedResource site = new GuardedResource("The site");
        private final World world;
        private final Workflow workflow;
        private final boolean alone;

        Site(World world, Workflow workflow, boolean alone) {
            this.world = world;
            this.workflow = workflow;
            this.alone = alone;
            world.process("person")
                    .service("person", me -> persist(me, () -> help(me.agent())))
                    .restartOnCrash();
            world.verify(
                    Invariant.mutualExclusion(),
                    Invariant.atMostOnce("WorkflowStepDone", "part"),
                    Invariant.atMostOnce("WorkflowAdvanced", "number"));
            world.afterwards(() -> {
                assertThat(Workflows.of(world.agent("judge"), dir).list())
                        .singleElement()
                        .extracting(Run::result)
                        .isEqualTo(RESULT);
                assertThat(world.agent("judge").tasks().list()).hasSize(1);
                assertThat(List.of("deploy", "announce")).allMatch(site::hasHad);
            });
        }

        void drive(Actor me) throws InterruptedException {
            Workflows runs = Workflows.of(me.coordinator().agent("release").withRequestId("the-release"), dir)
                    .withWait(Duration.ofMinutes(1))
                    .withHandler("plan", call -> call.attempt() == 1 ? Map.of() : Map.of("shards", List.of(1, 2, 3)))
                    .withHandler("build", this::build)
                    .withHandler("look", call -> {
                        world.step("looks at the site");
                        site.writeIfCurrent(call.token());
                        return Map.of("happened", site.hasHad(call.step()), "url", "/v1");
                    })
                    .withHandler("effect", call -> {
                        world.step("is about to " + call.step());
                        if (Thread.interrupted()) {
                            throw new InterruptedException();
                        } else if (site.writeIfCurrent(call.token())) {
                            site.once(call.step());
                        }
                        world.step("has tried to " + call.step());
                        return Map.of("url", "/v1");
                    });
            persist(
                    me,
                    () -> runs.run(workflow, Map.of())
                            .toOptional()
                            .filter(run -> run.state().hasEnded())
                            .isPresent());
        }

        private Map<String, ?> build(StepCall call) {
            if (alone) {
                assertThat(world.events())
                        .as("a finished part runs again")
                        .noneMatch(event -> event.kind().equals("WorkflowStepDone")
                                && call.idempotencyKey()
                                        .endsWith(event.text("part").orElseThrow()));
            }
            world.step("builds " + call.with());
            return Map.of("built", 10 * (Long) call.with().get("shard"));
        }

        private boolean help(Agent person) {
            person.tasks().unfinished().forEach(task -> person.tasks().complete(task.id()));
            Workflows runs = Workflows.of(person, dir);
            for (Run run : runs.unfinished()) {
                for (Question question : run.questions()) {
                    Map<String, Object> answer =
                            new HashMap<>(Map.of("version", "1.0", "happened", site.hasHad(run.step())));
                    if (site.hasHad(run.step())) {
                        answer.put("url", "/v1");
                    }
                    answer.keySet().retainAll(question.asks().keySet());
                    runs.answer(run.id(), question.gate(), answer);
                }
            }
            return false;
        }

        private void persist(Actor me, BooleanSupplier done) throws InterruptedException {
            while (true) {
                try {
                    if (done.getAsBoolean()) {
                        return;
                    }
                } catch (CoordException e) {
                    assertThat(e.code()).as(e.toString()).isIn(ErrorCode.UNAVAILABLE, ErrorCode.UNKNOWN);
                }
                me.sleep(Duration.ofSeconds(10));
            }
        }
    }
}
