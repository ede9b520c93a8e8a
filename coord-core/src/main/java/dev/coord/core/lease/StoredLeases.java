package dev.coord.core.lease;

import dev.coord.Agent;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Rule;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Tx;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import dev.coord.lease.Leases;
import dev.coord.lease.Resource;
import dev.coord.spi.text.RefNames;
import dev.coord.task.TaskId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The leases API, through the commit loop. */
public final class StoredLeases implements Leases {
    private final Session session;
    private final BiConsumer<Tx, Grant> afterRelease;

    /** @param afterRelease lets whatever stood on a lease, such as a task, end in the same commit */
    public StoredLeases(Session session, BiConsumer<Tx, Grant> afterRelease) {
        this.session = session;
        this.afterRelease = afterRelease;
    }

    /** Returns the session behind an agent, for a mechanism in another module. An agent that forwards to one will do. */
    public static Session sessionOf(Agent agent) {
        if (agent.leases() instanceof StoredLeases stored) {
            return stored.session;
        }
        throw NotAppliedException.invalid("This agent is not one of coord's.", "Get it from a Coordinator.");
    }

    /** Grants a lease that stands for nothing but its holder's presence. */
    public static Lease announce(Session session, Duration ttl) {
        Limits.ttl(ttl);
        Rule<Grant> rule = tx -> LeaseRules.grant(tx, new Resource(Resource.Kind.PRESENCE, tx.randomId()), ttl, null);
        return HeldLease.answering(
                session,
                session.request(Request.of("presence.announce", Grant.class, ttl), rule)
                        .orElseThrow());
    }

    @Override
    public Outcome<Lease> acquire(Resource resource, Duration ttl) {
        return take(resource, ttl, null);
    }

    @Override
    public Outcome<Lease> acquire(Resource resource, Duration ttl, TaskId task) {
        return take(resource, ttl, task);
    }

    @Override
    public Outcome<Grant> renew(Resource resource, Token token) {
        return extend(resource, token, null);
    }

    @Override
    public Outcome<Grant> renew(Resource resource, Token token, Duration ttl) {
        return extend(resource, token, Limits.ttl(ttl));
    }

    @Override
    public Outcome<Grant> release(Resource resource, Token token) {
        return session.request(Request.of("lease.release", Grant.class, resource, token), tx -> {
            tx.trustToken();
            Outcome<Grant> released = LeaseRules.release(tx, resource, token);
            released.toOptional().ifPresent(grant -> afterRelease.accept(tx, grant));
            return released;
        });
    }

    @Override
    public Optional<Grant> holder(Resource resource) {
        return session.read(tx -> LeaseRules.live(tx, resource));
    }

    @Override
    public List<Grant> list() {
        return session.readAndTidy(tx -> Stream.of(Resource.Kind.BRANCH, Resource.Kind.NAMED)
                .flatMap(kind -> LeaseRules.list(tx, kind).stream())
                .toList());
    }

    private Outcome<Lease> take(Resource resource, Duration ttl, @Nullable TaskId task) {
        Limits.ttl(ttl);
        if (resource.kind() == Resource.Kind.BRANCH) {
            RefNames.requireBranch(resource.name());
        } else if (resource.kind() != Resource.Kind.NAMED) {
            throw NotAppliedException.invalid(
                    resource + " is granted by its own mechanism.", "Lease a named resource or a branch.");
        }
        return session.request(
                        Request.of("lease.acquire", Grant.class, resource, ttl, task),
                        tx -> LeaseRules.grant(tx, resource, ttl, task))
                .map(grant -> HeldLease.answering(session, grant));
    }

    private Outcome<Grant> extend(Resource resource, Token token, @Nullable Duration ttl) {
        return session.request(Request.of("lease.renew", Grant.class, resource, token, ttl), tx -> {
            tx.trustToken();
            return LeaseRules.renew(tx, resource, token, ttl);
        });
    }
}
