package dev.coord.core.simulated;

import static dev.coord.core.simulated.Races.THREE;
import static dev.coord.core.simulated.Races.TTL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Refusal;
import dev.coord.event.Event;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import dev.coord.lease.Leases;
import dev.coord.lease.Resource;
import dev.coord.testkit.check.CallHistory;
import dev.coord.testkit.check.CallHistory.Transition;
import dev.coord.testkit.check.Invariant;
import dev.coord.testkit.sim.Actor;
import dev.coord.testkit.sim.AgentOperation;
import dev.coord.testkit.sim.Fault;
import dev.coord.testkit.sim.RaceArbitraries;
import dev.coord.testkit.sim.Schedule;
import dev.coord.testkit.sim.Simulation;
import dev.coord.testkit.sim.World;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class LeaseRacesTest {
    private static final Resource DEPLOY = Resource.named("deploy");

    private record Call(String verb, String agent) {}

    @Test
    void acquireReleaseAndHolderAreLinearizable() {
        Duration forever = Duration.ofDays(30);
        Races.explore(world -> {
            CallHistory<Call, String> history = new CallHistory<>();
            THREE.forEach(name -> world.actor(name, me -> {
                Leases leases = me.agent().leases();
                List<Lease> held = new ArrayList<>();
                history.record(
                        new Call("acquire", name),
                        () -> ""
                                + leases.acquire(DEPLOY, forever).map(held::add).isOk());
                history.record(
                        new Call("holder", name),
                        () -> leases.holder(DEPLOY).map(Grant::agent).orElse(""));
                held.forEach(lease -> history.record(
                        new Call("release", name), () -> "" + lease.release().isOk()));
            }));
            world.afterwards(() -> history.assertLinearizable("", (holder, call) -> switch (call.verb()) {
                case "acquire" ->
                    holder.isEmpty() ? new Transition<>(call.agent(), "true") : new Transition<>(holder, "false");
                case "release" ->
                    holder.equals(call.agent()) ? new Transition<>("", "true") : new Transition<>(holder, "false");
                default -> new Transition<>(holder, holder);
            }));
        });
    }

    @Test
    void renewalAndSuccessorNeverBothWinEvenUnderOneName() {
        Races.explore(world -> {
            Actor.Body body = me -> {
                Leases leases = me.coordinator().agent("builder").leases();
                me.sleep(TTL.multipliedBy(world.choose(2)));
                for (Lease lease :
                        leases.acquire(DEPLOY, TTL).toOptional().stream().toList()) {
                    me.sleep(TTL.minusMillis(world.choose(3)));
                    lease.renew();
                    assertHeldOnlyIfLive(world, lease);
                    lease.release()
                            .toOptional()
                            .ifPresent(ended -> assertThat(ended.token()).isEqualTo(lease.token()));
                }
            };
            THREE.forEach(name -> world.actor(name, body));
        });
    }

    @Test
    void selfRenewalKeepsALeaseOrTellsItsLossOnceAndAReleaseStands() {
        Races.explore(world -> {
            world.actor("alice", me -> {
                Lease lease =
                        me.agent().leases().acquire(DEPLOY, TTL).toOptional().orElse(null);
                if (lease == null) {
                    return;
                }
                List<Refusal> losses = new ArrayList<>();
                lease.keepAlive(losses::add);
                me.sleep(TTL.multipliedBy(world.choose(2) + 3L).dividedBy(3));
                assertHeldOnlyIfLive(world, lease);
                assertThat(lease.isHeld() || world.hasFaulted()).isTrue();
                lease.release();
                int toldByThen = losses.size();
                int logged = world.events().size();
                me.sleep(TTL);
                assertThat(losses).hasSize(toldByThen).hasSizeLessThanOrEqualTo(1);
                assertThat(world.events().stream().skip(logged))
                        .noneMatch(event -> event.kind().equals("LeaseRenewed"));
            });
            world.actor("bob", me -> {
                me.sleep(TTL);
                me.agent().leases().acquire(DEPLOY, TTL);
            });
        });
    }

    @Property(tries = 100, seed = "1")
    void anyOperationsKeepTheInvariants(
            @ForAll("scripts") List<List<AgentOperation>> scripts,
            @ForAll("faults") Set<Fault> faults,
            @ForAll Schedule schedule) {
        Simulation.of(world -> {
                    for (int i = 0; i < scripts.size(); i++) {
                        world.actor(THREE.get(i), AgentOperation.performing(scripts.get(i)));
                    }
                    world.verify(
                            Invariant.mutualExclusion(), Invariant.risingTokens(), ClaimRacesTest::exclusiveMeansAlone);
                })
                .withFaults(faults)
                .check(schedule);
    }

    @Provide
    Arbitrary<List<List<AgentOperation>>> scripts() {
        return RaceArbitraries.scripts();
    }

    @Provide
    Arbitrary<Set<Fault>> faults() {
        return RaceArbitraries.faults();
    }

    /** The holder's own view errs early: if it says held, then at this very instant the log agrees. */
    private static void assertHeldOnlyIfLive(World world, Lease lease) {
        if (lease.isHeld()) {
            List<Event> log = world.events();
            Event last = log.get(log.size() - 1);
            assertThat(last.text("token")).contains(lease.token().toString());
            assertThat(Instant.parse(last.text("expiresAt").orElseThrow())).isAfter(world.now());
        }
    }
}
