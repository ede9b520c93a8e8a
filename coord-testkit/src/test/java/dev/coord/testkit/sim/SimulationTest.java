package dev.coord.testkit.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.coord.lease.Lease;
import dev.coord.testkit.ManualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void locksTakenInOppositeOrderAreADeadlockThatNamesWhereEachWaits() {
        Simulation simulation = Simulation.of(world -> {
                    world.actor("alice", me -> lockBoth(me, "a", "b"));
                    world.actor("bob", me -> lockBoth(me, "b", "a"));
                })
                .withFaults()
                .withStepLimit(600);

        RaceFound found = assertThrows(RaceFound.class, () -> simulation.explore(1, 100));

        assertThat(found.run().finding().orElseThrow().kind()).isEqualTo(Finding.Kind.DEADLOCK);
        assertThat(found)
                .hasMessageContainingAll(
                        "alice is at SimulationTest.java", "bob is at", "in useLock", "MutexWaitStarted");
    }

    @Test
    void aTraceShowsAFlagsKeyAndValueAndARestart() {
        Run run = Simulation.of(world -> world.actor(
                                "alice", me -> me.agent().flags().set("freeze", "on"))
                        .restartOnCrash())
                .replay("0:alice@1=crash");

        assertThat(run.toString()).contains("its process restarts", "key=freeze value=on");
    }

    @Test
    void aReplayWhoseActorIsMissingFails() {
        Simulation renamed = Simulation.of(world -> world.actor("bob", me -> me.step("works")));

        assertThatThrownBy(() -> renamed.replay("0:alice@1=crash")).hasMessageContaining("no process alice");
    }

    @Test
    void waitThatNothingCanEndIsADeadlock() {
        assertThat(kindOf(world -> world.actor("alice", me -> world.platform().park(Long.MAX_VALUE))))
                .isEqualTo(Finding.Kind.DEADLOCK);
    }

    @Test
    void actorThatPollsForEverNeverFinishes() {
        assertThat(kindOf(world -> world.actor("alice", me -> {
                    while (me.agent().mutex("m").holder().isEmpty()) {
                        me.sleep(MINUTE);
                    }
                })))
                .isEqualTo(Finding.Kind.NEVER_FINISHES);
    }

    @Test
    void monitorHeldAcrossAWaitIsReportedAndDoesNotHang() {
        Object monitor = new Object();
        Actor.Body body = me -> {
            synchronized (monitor) {
                me.sleep(MINUTE);
            }
        };
        Run run = Simulation.of(world -> world.process("p").actor("alice", body).actor("bob", body))
                .withRealPatience(Duration.ofMillis(200))
                .run(Schedule.calm());

        assertThat(run.finding().orElseThrow().kind()).isEqualTo(Finding.Kind.OUT_OF_REACH);
    }

    @Test
    void spuriousWakeUpsOfTheCallerAreNotTakenForAHang() {
        Thread caller = Thread.currentThread();
        Run run = Simulation.of(world -> world.actor("alice", me -> {
                    for (int i = 0; i < 100; i++) {
                        LockSupport.unpark(caller);
                        Thread.sleep(1);
                    }
                }))
                .run(Schedule.calm());

        assertThat(run.finding()).isEmpty();
    }

    @Test
    void exceptionOfAnActorFailsTheRunAndIsItsCause() {
        IllegalStateException bug = new IllegalStateException("bug");
        Simulation simulation = Simulation.of(world -> world.actor("alice", me -> {
            throw bug;
        }));

        assertThatThrownBy(() -> simulation.explore(1, 1))
                .hasMessageStartingWith("alice threw")
                .hasCause(bug);
    }

    @Test
    void crashRunsNoFinallyBlockBeforeTheChecksAndARestartBeginsAgain() {
        List<String> seen = new ArrayList<>();
        Run run = Simulation.of(world -> {
                    List<String> log = new ArrayList<>();
                    world.actor("alice", me -> {
                                try {
                                    log.add("begins " + me.restarts());
                                    me.step("works");
                                } finally {
                                    log.add("cleans up " + me.restarts());
                                }
                            })
                            .restartOnCrash();
                    world.afterwards(() -> seen.addAll(log));
                })
                .replay("0:alice@1=crash");

        assertThat(seen).containsExactly("begins 0", "begins 1", "cleans up 1");
        assertThat(run.timeline().get(0)).endsWith("alice  ** its process crashes");
    }

    @Test
    void pauseStopsTheRenewalsOfItsProcessAndAStallDoesNot() {
        Simulation simulation = Simulation.of(world -> world.actor("alice", me -> {
            Lease lease = me.agent().mutex("m").tryLock(MINUTE).orElseThrow().keepAlive(loss -> {});
            me.step("thinks");
            world.note("held: " + lease.isHeld());
        }));
        int step = IntStream.range(0, 20)
                        .filter(point -> simulation
                                .run(Schedule.parse("0:alice@" + point + "=crash"))
                                .toString()
                                .contains("held"))
                        .findFirst()
                        .orElseThrow()
                - 1;

        assertThat(simulation.replay("0:alice@" + step + "=pause/120000ms").toString())
                .contains("held: false");
        assertThat(simulation.replay("0:alice@" + step + "=stall/120000ms").toString())
                .contains("held: true");
    }

    @Test
    void explorationInjectsEveryAllowedFaultAndNoOther() {
        Simulation simulation = Simulation.of(
                world -> world.actor("alice", me -> me.agent().mutex("m").tryLock(MINUTE)));
        Function<Simulation, Set<Fault>> injected = which -> LongStream.range(0, 600)
                .mapToObj(seed -> which.run(Schedule.random(seed)).schedule().moves())
                .flatMap(List::stream)
                .map(Move::fault)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());

        assertThat(injected.apply(simulation)).isEqualTo(EnumSet.complementOf(EnumSet.of(Fault.SLEEP)));
        assertThat(injected.apply(simulation.withFaults(Fault.values()))).containsOnly(Fault.values());
        assertThat(injected.apply(simulation.withFaults(Fault.CRASH))).containsOnly(Fault.CRASH);
    }

    @Test
    void serviceIsNotWaitedForAndACoordinatorCanCloseItsThreads() {
        Simulation simulation = Simulation.of(world -> {
            world.process("p").service("ticker", me -> me.sleep(Duration.ofDays(1)));
            world.actor("alice", me -> {
                me.agent().mutex("m").tryLock(MINUTE).orElseThrow().keepAlive(loss -> {});
                me.coordinator().close();
            });
            world.afterwards(() -> assertThat(world.now()).isBefore(ManualClock.START.plusSeconds(1)));
        });

        assertThatCode(() -> simulation.withFaults().explore(1, 50)).doesNotThrowAnyException();
    }

    @Test
    void pastedScheduleMayBeWrapped() {
        assertThat(Schedule.parse(" -7:a@1=2,\r\n b.c@0=late-commit/50us,a@3=pause/2ms,a@4=crash\n"))
                .hasToString("-7:a@1=2,b.c@0=late-commit/50us,a@3=pause/2ms,a@4=crash");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "seed", "1:a@1", "1:a@1=flood", "1:a@1=1,", "1:a@99999999999=1", "1:a@1=pause/5s"})
    void anythingElseIsNoSchedule(String text) {
        assertThatThrownBy(() -> Schedule.parse(text)).isExactlyInstanceOf(IllegalArgumentException.class);
    }

    private static void lockBoth(Actor me, String first, String second) {
        Duration day = Duration.ofDays(1);
        me.agent().mutex(first).useLock(day, outer -> me.agent().mutex(second).useLock(day, inner -> {}));
    }

    private static Finding.Kind kindOf(Simulation.Scenario scenario) {
        return Simulation.of(scenario)
                .withStepLimit(600)
                .run(Schedule.calm())
                .finding()
                .orElseThrow()
                .kind();
    }
}
