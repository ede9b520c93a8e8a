package dev.coord.core.engine;

import static dev.coord.core.Fleet.TTL;
import static dev.coord.core.Fleet.fault;
import static dev.coord.core.Fleet.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.Agent;
import dev.coord.ErrorCode;
import dev.coord.Refusal;
import dev.coord.claim.ClaimRequest;
import dev.coord.core.Fleet;
import dev.coord.core.lease.LeaseRules;
import dev.coord.core.transfer.Recovered;
import dev.coord.core.transfer.StoreTransfer;
import dev.coord.lease.Lease;
import dev.coord.lease.Resource;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.StoreTraits;
import dev.coord.testkit.ForwardingStore;
import dev.coord.testkit.InMemoryStore;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The store fails over to a standby that lacks its last commits. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class LostCommitsTest {
    private static final Resource DEPLOY = Resource.named("deploy");
    private static final Duration OUTAGE = Duration.ofSeconds(5);

    @AutoClose
    final Fleet fleet;

    private final InMemoryStore standby;
    private volatile InMemoryStore primary;
    private final Agent alice;

    LostCommitsTest(boolean cheapReads) {
        StoreTraits traits = cheapReads ? StoreTraits.DEFAULT : StoreTraits.DEFAULT.withCostlyReads();
        fleet = new Fleet(traits);
        primary = fleet.store;
        standby = new InMemoryStore(fleet.clock, traits);
        alice = connect("alice");
    }

    @BeforeEach
    void replicateOneCommit() throws IOException {
        alice.events().append("Began", Map.of());
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        StoreTransfer.of(primary).export(copy);
        StoreTransfer.of(standby).restore(new ByteArrayInputStream(copy.toByteArray()));
    }

    @Test
    void noRenewalOrReleaseActsOnAnotherGrantWithTheSameToken() {
        Lease mine = alice.leases().acquire(DEPLOY, TTL).orElseThrow();
        failOver();
        Agent namesake = connect("alice");
        Lease other = namesake.leases().acquire(DEPLOY, TTL).orElseThrow();
        assertThat(other.token()).isEqualTo(mine.token());

        if (primary.traits().cheapReads()) {
            refusal(mine.renew(), ErrorCode.STALE_TOKEN);
        } else {
            fault(mine::renew, ErrorCode.DAMAGED);
        }
        fault(() -> alice.leases().renew(DEPLOY, mine.token()), ErrorCode.DAMAGED);
        fault(() -> alice.leases().release(DEPLOY, mine.token()), ErrorCode.DAMAGED);
        mine.close();

        assertThat(mine.isHeld()).isFalse();
        assertThat(namesake.leases().holder(DEPLOY)).contains(other.grant());
    }

    @Test
    void aClientThatHasReadALaterRevisionStopsAndSaysWhatToDo() {
        connect("bob").events().append("Lost", Map.of());
        alice.leases().list();
        failOver();

        assertThat(fault(alice.leases()::list, ErrorCode.DAMAGED)).contains("lost commits", "revision 2");
        connect("bob").events().append("CaughtUp", Map.of());
        fault(() -> alice.mutex("m").tryLock(TTL), ErrorCode.DAMAGED);
    }

    @Test
    void aClientStopsEvenIfTheStoreHasOvertakenWhatItLost() {
        CompletableFuture<Refusal> loss = new CompletableFuture<>();
        Lease mine = alice.leases().acquire(DEPLOY, TTL).orElseThrow().keepAlive(loss::complete);
        failOver();
        for (int i = 0; i < 5; i++) {
            connect("bob").events().append("Other", Map.of());
        }

        fault(() -> alice.mutex("m").tryLock(TTL), ErrorCode.DAMAGED);

        assertThat(mine.isHeld()).isFalse();
        fleet.clock.advance(TTL.dividedBy(2));
        assertThat(loss.join().message()).contains("lost commits");
    }

    @Test
    void aTrimmedLogIsNoLoss() {
        primary.trim(Long.MAX_VALUE);
        fleet.clock.advance(OUTAGE);

        assertThat(alice.mutex("m").tryLock(TTL).isOk()).isTrue();
    }

    @Test
    void aRecoveryEndsEveryGrantAndRaisesTheTokens() {
        failOver();
        Agent bob = connect("bob");
        bob.mutex("m").tryLock(TTL).orElseThrow();
        bob.leases().acquire(Resource.branch("b"), TTL).orElseThrow();
        bob.claims().declare(ClaimRequest.paths("src/**")).orElseThrow();
        Session elsewhere =
                fleet.closeLater(new Engine(standby.connect())).session("bob").in("a/b%");
        elsewhere.update(tx -> LeaseRules.grant(tx, Resource.branch("b"), TTL, null));

        Recovered recovered = StoreTransfer.of(standby).recover("operator", 5000);

        assertThat(recovered.grantsEnded()).isEqualTo(4);
        assertThat(bob.claims().list()).isEmpty();
        assertThat(bob.mutex("m").tryLock(TTL).orElseThrow().token().value())
                .isGreaterThan(recovered.revision())
                .isGreaterThan(105_000);
        fault(() -> StoreTransfer.of(standby).recover("operator", Long.MAX_VALUE), ErrorCode.INVALID);
    }

    private void failOver() {
        primary = standby;
        fleet.clock.advance(OUTAGE);
    }

    private Agent connect(String name) {
        return fleet.open(new ForwardingStore(primary.connect()) {
                    @Override
                    public Snapshot read(Read read) {
                        return primary.read(read);
                    }

                    @Override
                    public List<CommitResult> commit(List<Commit> batch) {
                        return primary.commit(batch);
                    }

                    @Override
                    public EventPage events(long afterSeq, int limit) {
                        return primary.events(afterSeq, limit);
                    }
                })
                .agent(name);
    }
}
