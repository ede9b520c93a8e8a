package dev.coord.core.simulated;

import static dev.coord.core.simulated.Races.THREE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.OutcomeUnknownException;
import dev.coord.core.watch.MemoryTracker;
import dev.coord.flag.Flag;
import dev.coord.flag.Flags;
import dev.coord.spi.store.StoreTraits;
import dev.coord.testkit.check.Invariant;
import dev.coord.testkit.sim.Simulation;
import dev.coord.watch.Alert;
import dev.coord.watch.Expectation;
import dev.coord.watch.Incident;
import dev.coord.watch.Watchdog;
import dev.coord.watch.WatchdogSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WatchdogRacesTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final List<String> STREAMS = List.of("a", "b");

    /** Two watchdogs crash, pause and lose replies while a host is dead; then it recovers. */
    @Test
    void deadHostGetsOnePageAndOneIssueWhateverBefallsTheWatchdogs() {
        Simulation.Scenario scenario = world -> {
            List<Alert> heard = new ArrayList<>();
            MemoryTracker tracker = new MemoryTracker() {
                @Override
                public Issue open(String marker, String title, String body, List<String> labels) {
                    Issue issue = super.open(marker, title, body, labels);
                    world.step("awaits the tracker's reply");
                    if (world.choose(2) == 1) {
                        throw new OutcomeUnknownException(marker, "The reply was lost.", null);
                    }
                    return issue;
                }
            };
            WatchdogSettings settings = WatchdogSettings.builder()
                    .interval(SECOND)
                    .reprobes(1)
                    .reprobeBackoff(SECOND)
                    .issueAfter(SECOND)
                    .tracker(tracker)
                    .receiver("pager", alert -> {
                        world.step("delivers " + alert.id());
                        heard.add(alert);
                    })
                    .build();
            Agent operator = world.agent("operator");
            STREAMS.forEach(name ->
                    operator.heartbeats().expect(Expectation.of(name, SECOND).on("host")));
            for (String name : List.of("one", "two")) {
                world.actor(name, me -> {
                            for (int sweep = 0; sweep < 3; sweep++) {
                                me.sleep(SECOND.multipliedBy(2));
                                try (Watchdog watchdog = me.agent().watchdog(settings)) {
                                    watchdog.sweep();
                                }
                            }
                        })
                        .restartOnCrash();
            }
            world.afterwards(() -> {
                Watchdog last = operator.watchdog(settings);
                for (int sweep = 0; sweep < 8; sweep++) {
                    world.sleep(Duration.ofMinutes(5));
                    last.sweep();
                }
                STREAMS.forEach(name -> IntStream.range(0, 2)
                        .forEach(tick -> operator.heartbeats().beat(name)));
                last.sweep().orElseThrow();

                assertThat(heard.stream()
                                .filter(alert -> alert.kind() != Alert.Kind.DIGEST)
                                .distinct())
                        .extracting(Alert::kind)
                        .containsExactly(Alert.Kind.PAGE, Alert.Kind.RESOLVED);
                assertThat(world.hasFaulted() || heard.size() == 2).isTrue();
                assertThat(operator.incidents().list())
                        .extracting(Incident::streams)
                        .containsExactly(STREAMS);
                assertThat(tracker.markers).hasSize(1);
                assertThat(tracker.closed).hasSize(1);
            });
            world.verify(Invariant.gaplessLog(), Invariant.mutualExclusion());
        };
        Simulation.of(scenario).explore(60);
        Simulation.of(scenario)
                .withTraits(StoreTraits.DEFAULT.withCostlyReads())
                .explore(60);
    }

    @Test
    void eachVersionOfAFlagHasOneWinner() {
        Races.explore(world -> {
            List<Flag> won = new ArrayList<>();
            THREE.forEach(name -> world.actor(name, me -> {
                Flags flags = me.agent().flags();
                long seen = flags.get("leader").map(Flag::version).orElse(Flags.ABSENT);
                flags.compareAndSet("leader", seen, name).toOptional().ifPresent(flag -> {
                    assertThat(flag.version()).isEqualTo(seen + 1);
                    won.add(flag);
                });
            }));
            world.afterwards(() -> {
                assertThat(won).extracting(Flag::version).doesNotHaveDuplicates();
                assertThat(world.hasFaulted() || Races.ofKind(world, "FlagSet").size() == won.size())
                        .isTrue();
            });
        });
    }
}
