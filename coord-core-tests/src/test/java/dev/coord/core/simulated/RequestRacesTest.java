package dev.coord.core.simulated;

import static dev.coord.core.simulated.Races.TTL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.ErrorCode;
import dev.coord.LeaseLostException;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.OutcomeUnknownException;
import dev.coord.RefusedException;
import dev.coord.event.Event;
import dev.coord.event.EventLog;
import dev.coord.event.EventQuery;
import dev.coord.lease.Lease;
import dev.coord.lease.Leases;
import dev.coord.lease.Resource;
import dev.coord.testkit.check.Invariant;
import dev.coord.testkit.sim.Actor;
import dev.coord.testkit.sim.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RequestRacesTest {
    private static final Resource DEPLOY = Resource.named("deploy");

    @Test
    void everyAnswerTellsTheTruthAboutWhatWasApplied() {
        Races.explore(world -> {
            Actor.Body body = me -> {
                for (int i = 0; i < 2; i++) {
                    append(world, me, me.name() + i);
                }
            };
            world.process("one").actor("alice", body).actor("bob", body);
            world.actor("carol", body);
            world.verify(Invariant.atMostOnce("Did", "what"));
        });
    }

    @Test
    void repeatsOfOneIdGetOneAnswerFromAnyProcessEvenAfterACrash() {
        Races.explore(world -> {
            Set<Object> answers = new HashSet<>();
            Actor.Body repeat = me -> {
                Leases leases =
                        me.coordinator().agent("builder").withRequestId("r1").leases();
                Outcome<Lease> answer = Races.insist(me, () -> leases.acquire(DEPLOY, TTL));
                answers.add(answer.map(Lease::grant));
                world.afterwards(() -> assertThat(Races.ofKind(world, "LeaseGranted"))
                        .filteredOn(event -> event.agent().equals("builder"))
                        .hasSize(answer.isOk() ? 1 : 0));
            };
            world.actor("rival", me -> me.agent().leases().acquire(DEPLOY, TTL).map(Lease::release));
            world.actor("first", repeat).restartOnCrash();
            world.actor("second", repeat);
            world.afterwards(() -> assertThat(answers).hasSize(1));
        });
    }

    @Test
    void repeatsOfOneIdRunOneBodyAndHoldNothingThatHasEnded() {
        Races.explore(world -> {
            List<String> ran = new ArrayList<>();
            Actor.Body repeat = me -> {
                me.sleep(Duration.ofMillis(world.choose(3)));
                Agent agent = me.coordinator().agent("builder").withRequestId("r1");
                try {
                    agent.mutex("m").useLock(Races.WAIT, lease -> ran.add(me.name()));
                } catch (RefusedException | LeaseLostException e) {
                    world.note(e.getMessage());
                }
                boolean ended = !Races.ofKind(world, "LeaseReleased").isEmpty();
                boolean held = agent.mutex("m")
                        .lock(Races.WAIT, Duration.ofMinutes(1))
                        .toOptional()
                        .filter(Lease::isHeld)
                        .isPresent();
                assertThat(ended && held).as("held after its release").isFalse();
            };
            world.actor("first", repeat).restartOnCrash();
            world.actor("second", repeat);
            world.afterwards(() -> assertThat(ran).hasSizeBetween(world.hasFaulted() ? 0 : 1, 1));
        });
    }

    @Test
    void followerSeesEveryEventOnceAndInOrder() {
        Races.explore(world -> {
            Set<Long> written = new HashSet<>();
            for (String name : List.of("alice", "bob")) {
                world.actor(name, me -> {
                            EventLog log = me.agent().withRequestId(name).events();
                            written.add(Races.insist(
                                    me,
                                    () -> log.append("Did", Map.of("what", name))
                                            .seq()));
                        })
                        .restartOnCrash();
            }
            world.actor("follower", me -> {
                List<Long> seen = new ArrayList<>();
                me.agent().events().subscribe(EventQuery.all().after(0), event -> seen.add(event.seq()));
                while (seen.size() < 2) {
                    me.sleep(Duration.ofSeconds(3));
                }
                assertThat(seen).containsExactly(1L, 2L);
            });
            world.afterwards(() -> assertThat(written).containsOnly(1L, 2L));
        });
    }

    private static void append(World world, Actor me, String what) throws InterruptedException {
        Map<String, String> data = Map.of("what", what);
        List<Long> told = new ArrayList<>();
        try {
            told.add(me.agent().events().append("Did", data).seq());
        } catch (OutcomeUnknownException e) {
            EventLog again = me.agent().withRequestId(e.requestId()).events();
            told.add(Races.insist(me, () -> again.append("Did", data)).seq());
        } catch (NotAppliedException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.UNAVAILABLE);
        }
        world.afterwards(() -> assertThat(Races.ofKind(world, "Did"))
                .filteredOn(event -> event.data().equals(data))
                .map(Event::seq)
                .as("the events of %s", what)
                .isEqualTo(told));
    }
}
