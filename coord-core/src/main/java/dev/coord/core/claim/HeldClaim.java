package dev.coord.core.claim;

import static java.util.Objects.requireNonNull;

import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimInfo;
import dev.coord.claim.Claims;
import dev.coord.claim.Overlap;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.Session;
import dev.coord.core.lease.GrantKeeper;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** The handle of a claim with a TTL of its own. */
final class HeldClaim implements Claim {
    private final Engine engine;
    private final Claims claims;
    private final GrantedClaim declared;
    private final GrantKeeper keeper;
    private volatile ClaimInfo info;
    private volatile Duration ttl;
    private volatile boolean knownToBeOver;

    HeldClaim(Session session, Claims claims, GrantedClaim declared, Duration ttl) {
        this.engine = session.engine();
        this.claims = claims;
        this.declared = declared;
        this.info = declared.claim();
        this.ttl = ttl;
        this.keeper = new GrantKeeper(session, "Claim " + info.id(), requireNonNull(info.expiresAt()), ttl, false);
    }

    @Override
    public ClaimInfo info() {
        return info;
    }

    @Override
    public List<Overlap> overlaps() {
        return declared.overlaps();
    }

    @Override
    public List<ClaimInfo> lapsed() {
        return declared.lapsed();
    }

    @Override
    public boolean isHeld() {
        return keeper.isHeld();
    }

    @Override
    public Outcome<ClaimInfo> renew(Duration newTtl) {
        Outcome<ClaimInfo> outcome = claims.renew(info.id(), newTtl);
        note(outcome, newTtl);
        return outcome;
    }

    /** Takes in what the store says of the claim now. */
    void note(Outcome<ClaimInfo> now, Duration newTtl) {
        now.refusal().ifPresent(keeper::lost);
        now.toOptional().ifPresent(live -> {
            info = live;
            ttl = newTtl;
            keeper.renewed(requireNonNull(live.expiresAt()), newTtl);
        });
    }

    @Override
    public Claim keepAlive(Duration atMost, Consumer<Refusal> onLoss) {
        keeper.keepAlive(atMost, () -> renew(ttl), onLoss);
        return this;
    }

    @Override
    public Outcome<ClaimInfo> release() {
        keeper.end();
        Outcome<ClaimInfo> outcome = claims.release(info.id());
        knownToBeOver = true;
        return outcome;
    }

    @Override
    public void close() {
        if (!knownToBeOver && engine.isOpen() && engine.lostCommits().isEmpty()) {
            release();
        }
    }
}
