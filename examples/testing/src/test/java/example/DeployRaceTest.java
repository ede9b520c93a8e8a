package example;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.Agent;
import dev.coord.Token;
import dev.coord.testkit.check.GuardedResource;
import dev.coord.testkit.check.Invariant;
import dev.coord.testkit.sim.Fault;
import dev.coord.testkit.sim.RaceFound;
import dev.coord.testkit.sim.Schedule;
import dev.coord.testkit.sim.Simulation;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** A harness that deploys under a mutex, raced against itself. */
class DeployRaceTest {
    private static final Duration WAIT = Duration.ofMinutes(1);
    private static final Duration TTL = Duration.ofSeconds(30);

    /** The harness's own code. Asking {@code isHeld()} looks careful, and is not enough. */
    static void deploy(Agent agent, Consumer<Token> upload) {
        agent.mutex("deploy").lock(WAIT, TTL).toOptional().ifPresent(lease -> {
            try (lease) {
                if (lease.isHeld()) {
                    upload.accept(lease.token());
                }
            }
        });
    }

    static Simulation twoDeployers(boolean siteChecksTokens) {
        return Simulation.of(world -> {
            GuardedResource site = new GuardedResource("The site");
            for (String name : List.of("alice", "bob")) {
                world.actor(
                        name,
                        me -> deploy(me.agent(), token -> {
                            me.step("uploads with token " + token);
                            if (siteChecksTokens) {
                                site.writeIfCurrent(token);
                            } else {
                                site.write(token);
                            }
                        }));
            }
            world.verify(Invariant.mutualExclusion(), Invariant.risingTokens());
        });
    }

    @Property(tries = 200)
    void siteThatChecksTokensIsSafe(@ForAll Schedule schedule) {
        twoDeployers(true).check(schedule);
    }

    @Test
    void siteThatTrustsTheHolderIsOverwrittenAfterAPause() {
        assertThatThrownBy(() -> twoDeployers(false).withFaults(Fault.PAUSE).explore(1, 1000))
                .isInstanceOf(RaceFound.class)
                .hasMessageContainingAll("The site was written with token", "its process pauses");
    }
}
