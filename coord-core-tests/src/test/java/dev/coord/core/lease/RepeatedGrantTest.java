package dev.coord.core.lease;

import static dev.coord.core.Fleet.AMPLE;
import static dev.coord.core.Fleet.TTL;
import static dev.coord.core.Fleet.fault;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimRequest;
import dev.coord.core.Fleet;
import dev.coord.lease.Lease;
import dev.coord.lease.Resource;
import dev.coord.task.TaskId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A repeated request gets its first answer, and that grant may have ended since. */
class RepeatedGrantTest {
    @AutoClose
    final Fleet fleet = new Fleet();

    final Agent alice = fleet.agent("alice").withRequestId("j");
    final Agent bob = fleet.agent("bob");

    static Stream<Function<Agent, Lease>> grants() {
        return Stream.of(
                agent -> agent.mutex("m").tryLock(TTL).orElseThrow(),
                agent -> agent.leases().acquire(Resource.named("r"), TTL).orElseThrow(),
                agent -> agent.branches().allocateAndLease(new TaskId("t"), "", TTL),
                agent -> agent.announce(TTL));
    }

    @ParameterizedTest
    @MethodSource("grants")
    void oneThatWasReleasedIsNotHeld(Function<Agent, Lease> take) {
        Lease first = take.apply(alice);
        first.close();

        Lease repeated = take.apply(alice);

        List<Refusal> losses = new ArrayList<>();
        assertThat(repeated.token()).isEqualTo(first.token());
        assertThat(repeated.keepAlive(losses::add).isHeld()).isFalse();
        assertThat(losses).map(Refusal::code).containsExactly(ErrorCode.STALE_TOKEN);
    }

    @ParameterizedTest
    @MethodSource("grants")
    void oneThatWasShortenedEndsWhenTheStoreSays(Function<Agent, Lease> take) {
        take.apply(alice).renew(Duration.ofMinutes(1));

        Lease repeated = take.apply(alice);

        assertThat(repeated.isHeld()).isTrue();
        fleet.clock.advance(Duration.ofMinutes(1));
        assertThat(repeated.isHeld()).isFalse();
    }

    @Test
    void aClaimThatWasReleasedIsNotHeld() {
        ClaimRequest request = ClaimRequest.paths("src/**").exclusive();
        alice.claims().declare(request).orElseThrow().close();
        Claim bobs = bob.claims().declare(request).orElseThrow();

        assertThat(alice.claims().declare(request).orElseThrow().isHeld()).isFalse();
        assertThat(bobs.isHeld()).isTrue();
    }

    @Test
    void noBodyRunsUnderAMutexThatHasPassedToAnother() {
        List<Lease> runs = new ArrayList<>();
        alice.mutex("m").useLock(AMPLE, runs::add);
        Lease bobs = bob.mutex("m").tryLock(TTL).orElseThrow();

        fault(() -> alice.mutex("m").useLock(AMPLE, runs::add), ErrorCode.STALE_TOKEN);

        assertThat(runs).hasSize(1);
        assertThat(bob.mutex("m").holder()).contains(bobs.grant());
    }

    @Test
    void aTwinRunsNoBodyBesideTheFirstAndLeavesItTheMutex() {
        Agent twin = fleet.agent("alice").withRequestId("j");
        List<Lease> runs = new ArrayList<>();

        alice.mutex("m").useLock(AMPLE, lease -> {
            fault(() -> twin.mutex("m").useLock(AMPLE, runs::add), ErrorCode.TOO_LATE);
            assertThat(bob.mutex("m").holder()).contains(lease.grant());
        });

        assertThat(runs).isEmpty();
    }
}
