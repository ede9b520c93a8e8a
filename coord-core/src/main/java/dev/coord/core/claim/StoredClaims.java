package dev.coord.core.claim;

import dev.coord.Limits;
import dev.coord.Outcome;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimCheck;
import dev.coord.claim.ClaimId;
import dev.coord.claim.ClaimInfo;
import dev.coord.claim.ClaimRequest;
import dev.coord.claim.Claims;
import dev.coord.claim.ConceptHint;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Session;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The claims API, through the commit loop. */
public final class StoredClaims implements Claims {
    private final Session session;
    private final PatternReader reader;

    public StoredClaims(Session session, PatternReader reader) {
        this.session = session;
        this.reader = reader;
    }

    @Override
    public Outcome<Claim> declare(ClaimRequest request) {
        List<String> patterns = reader.read(request);
        return session.request(
                        Request.of("claim.declare", GrantedClaim.class, request),
                        tx -> ClaimRules.declare(tx, patterns, request.isExclusive(), request.ttl()))
                .map(declared -> handle(declared, request.ttl()));
    }

    /** The answer to a repeat is the first one, and that claim may since have been renewed, or ended. */
    private Claim handle(GrantedClaim answer, Duration ttl) {
        HeldClaim claim = new HeldClaim(session, new StoredClaims(session.withRequestId(null), reader), answer, ttl);
        session.readIfRepeatable(tx -> ClaimRules.own(tx, answer.claim().id()).map(live -> live.info(live.expiresAt())))
                .ifPresent(now -> claim.note(now, ttl));
        return claim;
    }

    @Override
    public ClaimCheck check(ClaimRequest request) {
        List<String> patterns = reader.read(request);
        Map<String, List<String>> concepts = reader.conceptsOf(patterns);
        return session.readAndTidy(tx -> {
            Claimant claimant = new Claimant(tx.agent(), null, request.isExclusive());
            Set<ConceptHint> hints = new LinkedHashSet<>();
            concepts.forEach((concept, paths) -> ClaimRules.overlaps(tx, claimant, paths)
                    .forEach(overlap ->
                            hints.add(new ConceptHint(concept, overlap.agent(), overlap.claim(), overlap.pattern()))));
            return new ClaimCheck(
                    ClaimRules.overlaps(tx, claimant, patterns), List.copyOf(hints), ClaimTable.takeLapsed(tx));
        });
    }

    @Override
    public Outcome<ClaimInfo> renew(ClaimId claim, Duration ttl) {
        Limits.ttl(ttl);
        return session.request(
                Request.of("claim.renew", ClaimInfo.class, claim, ttl), tx -> ClaimRules.renew(tx, claim, ttl));
    }

    @Override
    public Outcome<ClaimInfo> release(ClaimId claim) {
        return session.request(
                Request.of("claim.release", ClaimInfo.class, claim), tx -> ClaimRules.release(tx, claim));
    }

    @Override
    public List<ClaimInfo> list() {
        return session.readAndTidy(ClaimTable::allLive);
    }
}
