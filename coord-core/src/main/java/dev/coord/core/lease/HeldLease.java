package dev.coord.core.lease;

import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.core.engine.Session;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import java.time.Duration;
import java.util.function.Consumer;

/** The handle of a grant that {@link LeaseRules} made. */
public final class HeldLease implements Lease {
    private final Session session;
    private final Tenure tenure;
    private volatile Grant grant;
    private volatile boolean knownToBeOver;

    public HeldLease(Session session, Grant grant) {
        this.session = session.withRequestId(null);
        this.grant = grant;
        this.tenure = new Tenure(session.engine(), grant.resource(), grant.expiresAt(), grant.ttl(), false);
    }

    @Override
    public Grant grant() {
        return grant;
    }

    @Override
    public boolean isHeld() {
        return tenure.isHeld();
    }

    @Override
    public Outcome<Grant> renew(Duration ttl) {
        Limits.ttl(ttl);
        Outcome<Grant> outcome = session.update(tx -> LeaseRules.renew(tx, grant.resource(), token(), ttl));
        if (outcome instanceof Outcome.Refused<Grant> refused) {
            knownToBeOver = true;
            tenure.lost(refused.reason());
        } else {
            grant = outcome.orElseThrow();
            tenure.renewed(outcome.orElseThrow().expiresAt(), ttl);
        }
        return outcome;
    }

    @Override
    public Lease keepAlive(Duration atMost, Consumer<Refusal> onLoss) {
        tenure.keepAlive(atMost, this::renew, onLoss);
        return this;
    }

    @Override
    public Outcome<Grant> release() {
        tenure.end();
        Outcome<Grant> outcome = session.update(tx -> LeaseRules.release(tx, grant.resource(), token()));
        knownToBeOver = true;
        return outcome;
    }

    @Override
    public void close() {
        if (!knownToBeOver && session.engine().isOpen()) {
            release();
        }
    }

    @Override
    public String toString() {
        return grant.resource() + " with token " + token();
    }
}
