package dev.coord.core.lease;

import dev.coord.CoordException;
import dev.coord.ErrorCode;
import dev.coord.LeaseLostException;
import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.core.engine.Session;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The handle of a grant that {@link LeaseRules} made. */
public final class HeldLease implements Lease {
    private static final Logger LOG = LoggerFactory.getLogger(HeldLease.class);

    private final Session granting;
    private final Session session;
    private final GrantKeeper keeper;
    private volatile Grant grant;
    private volatile boolean knownToBeOver;
    private volatile boolean released;

    /** Returns the handle of a grant that was made just now. */
    public HeldLease(Session session, Grant grant) {
        this.granting = session;
        this.session = session.withRequestId(null);
        this.grant = grant;
        this.keeper = new GrantKeeper(session, grant.resource(), grant.expiresAt(), grant.ttl(), false);
    }

    /** Returns the handle of the answer to a request. If that was a repeat, the grant may since have been renewed, or ended. */
    public static Lease answering(Session session, Grant answer) {
        HeldLease lease = new HeldLease(session, answer);
        session.readIfRepeatable(tx -> LeaseRules.heldAs(tx, answer)).ifPresent(lease::note);
        return lease;
    }

    @Override
    public Grant grant() {
        return grant;
    }

    @Override
    public boolean isHeld() {
        return keeper.isHeld();
    }

    @Override
    public Outcome<Grant> renew(Duration ttl) {
        Limits.ttl(ttl);
        Outcome<Grant> outcome = session.update(tx ->
                LeaseRules.heldAs(tx, grant).flatMap(live -> LeaseRules.renew(tx, live.resource(), live.token(), ttl)));
        note(outcome);
        return outcome;
    }

    @Override
    public Lease keepAlive(Duration atMost, Consumer<Refusal> onLoss) {
        keeper.keepAlive(atMost, this::renew, onLoss);
        return this;
    }

    @Override
    public <T> T whileHeld(Function<Lease, T> body) {
        if (!isHeld()) {
            throw new RefusedException(keeper.loss().orElseGet(this::ended));
        }
        // A twin under the same request id has the same grant, so a refusal here must not release it.
        OncePerGrant.claim(granting, token()).orElseThrow();
        T result;
        try {
            result = body.apply(keepAlive(lost -> {}));
        } catch (RuntimeException | Error e) {
            releaseAfterBody();
            throw e;
        }
        Optional<Refusal> loss = releaseAfterBody();
        if (loss.isPresent()) {
            throw new LeaseLostException(loss.get(), result);
        }
        return result;
    }

    @Override
    public Outcome<Grant> release() {
        keeper.end();
        Outcome<Grant> outcome = session.update(tx ->
                LeaseRules.heldAs(tx, grant).flatMap(live -> LeaseRules.release(tx, live.resource(), live.token())));
        knownToBeOver = true;
        released |= outcome.isOk();
        return outcome;
    }

    @Override
    public void close() {
        if (!knownToBeOver
                && session.engine().isOpen()
                && session.engine().lostCommits().isEmpty()) {
            release();
        }
    }

    @Override
    public String toString() {
        return grant.resource() + " with token " + token();
    }

    private void note(Outcome<Grant> now) {
        if (now instanceof Outcome.Refused<Grant> refused) {
            knownToBeOver = true;
            keeper.lost(refused.reason());
        } else {
            grant = now.orElseThrow();
            keeper.renewed(now.orElseThrow().expiresAt(), now.orElseThrow().ttl());
        }
    }

    /**
     * Releases the lease, and returns why it did not last. An expired lease stays expired, so a release that succeeds
     * proves that it lasted. If the store does not answer, the holder's own view stands.
     */
    private Optional<Refusal> releaseAfterBody() {
        if (released) {
            return Optional.empty();
        }
        boolean held = isHeld();
        try {
            return release().refusal();
        } catch (CoordException e) {
            LOG.warn("{} could not be released, and stays until it expires. {}", grant.resource(), e.getMessage());
            return held && session.engine().lostCommits().isEmpty()
                    ? Optional.empty()
                    : Optional.of(keeper.loss().orElseGet(this::ended));
        }
    }

    private Refusal ended() {
        return Refusal.of(
                ErrorCode.STALE_TOKEN,
                grant.resource() + " is no longer held with token " + token() + ".",
                "Acquire it again.");
    }
}
