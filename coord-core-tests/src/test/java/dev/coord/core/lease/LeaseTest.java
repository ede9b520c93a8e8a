package dev.coord.core.lease;

import static dev.coord.core.Fleet.TTL;
import static dev.coord.core.Fleet.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.Token;
import dev.coord.core.Coord;
import dev.coord.core.Fleet;
import dev.coord.event.Event;
import dev.coord.lease.Lease;
import dev.coord.lease.Leases;
import dev.coord.lease.Resource;
import dev.coord.spi.store.StoreTraits;
import dev.coord.testkit.FaultyStore;
import dev.coord.testkit.ManualClock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LeaseTest {
    static final Resource BRANCH = Resource.branch("agent/1");

    @AutoClose
    final Fleet fleet = new Fleet();

    final Leases alice = fleet.agent("alice").leases();
    final Leases bob = fleet.agent("bob").leases();

    @Test
    void lastsThirtyMinutesByDefaultAndNamesItsHolder() {
        Lease lease = alice.acquire(BRANCH).orElseThrow();
        assertThat(lease.grant().expiresAt()).isEqualTo(ManualClock.START.plus(TTL));

        fleet.clock.advance(Duration.ofMinutes(18));
        assertThat(refusal(bob.acquire(BRANCH), ErrorCode.HELD).message())
                .isEqualTo("Branch agent/1 is held by alice for another 12m.");
        fleet.clock.advance(Duration.ofMinutes(12).minusMillis(1));
        refusal(bob.acquire(BRANCH), ErrorCode.HELD);
        fleet.clock.advance(Duration.ofMillis(1));
        assertThat(lease.isHeld()).isFalse();
        assertThat(bob.acquire(BRANCH).orElseThrow().token()).isGreaterThan(lease.token());
    }

    @Test
    void lateReleaseOrRenewalLeavesTheNextHolderAlone() {
        Lease first = alice.acquire(BRANCH).orElseThrow();
        fleet.clock.advance(TTL);
        Lease second = bob.acquire(BRANCH).orElseThrow();

        refusal(first.renew(), ErrorCode.STALE_TOKEN);
        refusal(first.release(), ErrorCode.STALE_TOKEN);

        assertThat(alice.list()).containsExactly(second.grant());
    }

    @Test
    void aSharedNameProvesNothing() {
        Leases twin = fleet.agent("alice").leases();
        Token old = alice.acquire(BRANCH).orElseThrow().token();
        refusal(twin.acquire(BRANCH), ErrorCode.HELD);

        fleet.clock.advance(TTL);
        Token current = twin.acquire(BRANCH).orElseThrow().token();
        refusal(alice.release(BRANCH, old), ErrorCode.STALE_TOKEN);
        assertThat(alice.release(BRANCH, current).isOk()).isTrue();
    }

    @Test
    void anExpiredLeaseStaysExpiredAndItsExpiryIsRecordedOnce() {
        Lease lease = alice.acquire(BRANCH).orElseThrow();
        fleet.clock.advance(TTL);

        refusal(lease.renew(), ErrorCode.STALE_TOKEN);
        assertThat(bob.list()).isEmpty();

        assertThat(fleet.events()).map(Event::kind).containsExactly("LeaseGranted", "LeaseExpired");
        assertThat(fleet.events())
                .allSatisfy(event -> assertThat(event.data())
                        .containsEntry("token", lease.token().value())
                        .containsEntry("holder", "alice"));
    }

    @Test
    void aClientWhoseClockIsFastCannotTakeALiveLease() {
        Fleet costly = fleet.closeLater(new Fleet(StoreTraits.DEFAULT.withCostlyReads()));
        ManualClock fast = new ManualClock();
        Leases hasty = costly.closeLater(Coord.builder(costly.store.connect())
                        .platform(fast.platform())
                        .open())
                .agent("hasty")
                .leases();
        costly.agent("alice").leases().acquire(BRANCH, Duration.ofSeconds(5)).orElseThrow();
        refusal(hasty.acquire(BRANCH), ErrorCode.HELD);

        fast.advance(Duration.ofSeconds(10));
        refusal(hasty.acquire(BRANCH), ErrorCode.HELD);
        fast.advance(Duration.ofMinutes(10));
        refusal(hasty.acquire(BRANCH), ErrorCode.HELD);
    }

    @Test
    void aRenewalThatReachesTheStoreAfterTheExpiryLoses() {
        FaultyStore slow = new FaultyStore(fleet.store.connect());
        Lease lease = fleet.open(slow)
                .agent("alice")
                .leases()
                .acquire(BRANCH, Duration.ofSeconds(5))
                .orElseThrow();
        slow.beforeNextCommit(() -> fleet.clock.advance(Duration.ofSeconds(5)));

        refusal(lease.renew(), ErrorCode.STALE_TOKEN);
    }

    @Test
    void aDeclaredSkewDelaysTheNextGrant() {
        Fleet skewed = fleet.closeLater(new Fleet(StoreTraits.DEFAULT.withClockSkew(Duration.ofSeconds(5))));
        Lease lease = skewed.agent("alice").leases().acquire(BRANCH).orElseThrow();
        skewed.clock.advance(TTL);

        assertThat(lease.isHeld()).isFalse();
        refusal(skewed.agent("bob").leases().acquire(BRANCH), ErrorCode.HELD);
        skewed.clock.advance(Duration.ofSeconds(5));
        assertThat(skewed.agent("bob").leases().acquire(BRANCH).isOk()).isTrue();
    }

    @Test
    void renewsItselfAndStaysReleased() {
        List<Refusal> losses = new CopyOnWriteArrayList<>();
        Lease lease = alice.acquire(BRANCH).orElseThrow().keepAlive(losses::add);
        for (int renewals = 1; renewals <= 5; renewals++) {
            fleet.clock.advance(TTL.dividedBy(3));
            fleet.awaitEvents("LeaseRenewed", renewals);
            while (!lease.grant().expiresAt().equals(fleet.clock.instant().plus(TTL))) {
                Thread.onSpinWait();
            }
        }
        refusal(bob.acquire(BRANCH), ErrorCode.HELD);

        fleet.clock.advance(TTL.dividedBy(3));
        assertThat(lease.release().isOk()).isTrue();

        assertThat(bob.acquire(BRANCH).isOk()).isTrue();
        assertThat(losses).isEmpty();
    }

    @Test
    void reportsALossWhenTheStoreIsOutOfReachUntilTheDeadline() throws Exception {
        FaultyStore cutOff = new FaultyStore(fleet.store.connect());
        CompletableFuture<Refusal> loss = new CompletableFuture<>();
        Lease lease = fleet.open(cutOff)
                .agent("alice")
                .leases()
                .acquire(BRANCH)
                .orElseThrow()
                .keepAlive(loss::complete);

        cutOff.partition();
        fleet.clock.advance(TTL);

        assertThat(loss.get().code()).isEqualTo(ErrorCode.STALE_TOKEN);
        assertThat(lease.isHeld()).isFalse();
    }

    @Test
    void stopsRenewingAtItsLimit() throws Exception {
        CompletableFuture<Refusal> loss = new CompletableFuture<>();
        alice.acquire(BRANCH).orElseThrow().keepAlive(Duration.ofMinutes(5), loss::complete);

        fleet.clock.advance(TTL.dividedBy(2));
        fleet.clock.advance(TTL.dividedBy(2));

        assertThat(loss.get().message()).contains("not renewed");
        assertThat(fleet.events("LeaseRenewed")).isEmpty();
    }

    @Test
    void namesThatLookAlikeAreDifferent() {
        for (String name : List.of("a/b", "a%2Fb", "A/b", "a/b ", "agent/1")) {
            assertThat(alice.acquire(Resource.named(name)).isOk()).as(name).isTrue();
        }
        assertThat(alice.acquire(BRANCH).isOk()).isTrue();
        assertThat(fleet.agent("bob").mutex("a/b").tryLock(TTL).isOk()).isTrue();
    }
}
