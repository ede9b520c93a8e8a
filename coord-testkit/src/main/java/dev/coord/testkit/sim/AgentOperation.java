package dev.coord.testkit.sim;

import dev.coord.Agent;
import dev.coord.Outcome;
import dev.coord.claim.Claim;
import dev.coord.claim.ClaimRequest;
import dev.coord.lease.Lease;
import dev.coord.lease.Resource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One generated action of an agent on one of a few contested things.
 *
 * @param target which resource, mutex or path; a release or a renewal picks among the actor's handles with it
 * @param time the TTL, or how long to sleep
 */
public record AgentOperation(Kind kind, int target, Duration time) {
    private static final List<String> PATHS = List.of("src/**", "src/a/*", "**/b.txt", "docs/");

    /** What an agent can do. */
    public enum Kind {
        ACQUIRE,
        RELEASE,
        RENEW,
        SLEEP,
        TRY_LOCK,
        LOCK,
        KEEP_ALIVE,
        CLAIM,
        CLAIM_EXCLUSIVELY,
        RELEASE_CLAIM
    }

    /**
     * Returns an actor that performs the operations in order. It carries on after a refusal, and keeps the handles that
     * it has released, so that it also acts with stale ones.
     */
    public static Actor.Body performing(List<AgentOperation> operations) {
        return me -> {
            List<Lease> leases = new ArrayList<>();
            List<Claim> claims = new ArrayList<>();
            for (AgentOperation operation : operations) {
                operation.perform(me, leases, claims);
            }
        };
    }

    private void perform(Actor me, List<Lease> leases, List<Claim> claims) throws InterruptedException {
        Agent agent = me.agent();
        ClaimRequest paths = ClaimRequest.paths(PATHS.get(Math.floorMod(target, PATHS.size())))
                .ttl(time);
        switch (kind) {
            case ACQUIRE -> keep(agent.leases().acquire(Resource.named("r" + target), time), leases);
            case TRY_LOCK -> keep(agent.mutex("m" + target).tryLock(time), leases);
            case LOCK -> keep(agent.mutex("m" + target).lock(time.multipliedBy(2), time), leases);
            case RELEASE -> pick(leases).ifPresent(Lease::release);
            case RENEW -> pick(leases).ifPresent(lease -> lease.renew(time));
            case KEEP_ALIVE -> pick(leases).ifPresent(lease -> lease.keepAlive(loss -> {}));
            case CLAIM -> keep(agent.claims().declare(paths), claims);
            case CLAIM_EXCLUSIVELY -> keep(agent.claims().declare(paths.exclusive()), claims);
            case RELEASE_CLAIM -> pick(claims).ifPresent(Claim::release);
            case SLEEP -> me.sleep(time);
        }
    }

    private static <T> void keep(Outcome<T> outcome, List<T> handles) {
        outcome.toOptional().ifPresent(handle -> handles.add(0, handle));
    }

    private <T> Optional<T> pick(List<T> handles) {
        return handles.isEmpty() ? Optional.empty() : Optional.of(handles.get(Math.floorMod(target, handles.size())));
    }
}
