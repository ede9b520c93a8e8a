package dev.coord.core.lease;

import static dev.coord.core.Fleet.AMPLE;
import static dev.coord.core.Fleet.TTL;
import static dev.coord.core.Fleet.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.coord.Agent;
import dev.coord.ErrorCode;
import dev.coord.LeaseLostException;
import dev.coord.Refusal;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimRequest;
import dev.coord.core.Fleet;
import dev.coord.lease.Lease;
import dev.coord.lease.Mutex;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A holder learns that its time is up, whatever the clocks do. */
class LostLeaseTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @AutoClose
    final Fleet fleet = new Fleet();

    final Agent alice = fleet.agent("alice");
    final Mutex mutex = alice.mutex("m");
    final Mutex bobs = fleet.agent("bob").mutex("m");

    @Test
    void nothingIsHeldAfterASleepPastItsExpiry() {
        Lease lease = mutex.tryLock(TTL).orElseThrow();
        Claim claim = alice.claims().declare(ClaimRequest.paths("src/**")).orElseThrow();

        fleet.clock.jump(HOUR);

        assertThat(lease.isHeld()).isFalse();
        assertThat(claim.isHeld()).isFalse();
    }

    /** By the monotonic clock, the first renewal is ten days off. */
    @Test
    void theListenerIsToldOnWakingAndNotAtTheNextRenewal() {
        CompletableFuture<Refusal> loss = new CompletableFuture<>();
        mutex.tryLock(AMPLE).orElseThrow().keepAlive(loss::complete);

        fleet.clock.jump(AMPLE);

        assertThat(loss)
                .succeedsWithin(Duration.ofMinutes(1))
                .extracting(Refusal::code)
                .isEqualTo(ErrorCode.STALE_TOKEN);
    }

    @Test
    void aShortSleepCostsNothingAndAClockThatIsSetBackAddsNoTime() {
        Lease lease = mutex.tryLock(TTL).orElseThrow();

        fleet.clock.jump(TTL.dividedBy(2));
        assertThat(lease.isHeld()).isTrue();
        fleet.clock.rewind(HOUR);
        assertThat(lease.isHeld()).isTrue();
        fleet.clock.advance(TTL.dividedBy(2));

        assertThat(lease.isHeld()).isFalse();
    }

    @Test
    void aLossDuringTheBodyIsThrownAfterItWithItsResult() {
        assertThatExceptionOfType(LeaseLostException.class)
                .isThrownBy(() -> mutex.withLock(AMPLE, lease -> {
                    fleet.clock.advance(HOUR);
                    bobs.tryLock(TTL).orElseThrow();
                    return "deployed";
                }))
                .satisfies(lost -> assertThat(lost.result()).isEqualTo("deployed"))
                .withMessageContaining("bob holds it now");
        assertThat(bobs.holder().orElseThrow().agent()).isEqualTo("bob");
    }

    @Test
    void aBodyMayReleaseEarlyAndItsOwnFailureComesFirst() {
        boolean released = mutex.withLock(AMPLE, lease -> lease.release().isOk());
        assertThat(released).isTrue();

        assertThatThrownBy(() -> mutex.useLock(AMPLE, lease -> {
                    throw new IllegalStateException("mine");
                }))
                .hasMessage("mine");
        assertThat(mutex.holder()).isEmpty();
    }

    @Test
    void aRefusalNamesAClockThatWasFast() {
        fleet.clock.jump(HOUR);
        mutex.tryLock(Duration.ofSeconds(5)).orElseThrow();
        assertThat(refusal(bobs.tryLock(TTL), ErrorCode.HELD).toString()).doesNotContain("clock");

        fleet.clock.rewind(HOUR);
        fleet.clock.advance(Duration.ofMinutes(10));

        Refusal refusal = refusal(bobs.tryLock(TTL), ErrorCode.HELD);
        assertThat(refusal.message()).contains("held by alice", "ahead of this machine's clock");
        assertThat(refusal.remedy().operation()).isEqualTo("store recover");
    }
}
