package dev.coord.core.lease;

import dev.coord.Durations;
import dev.coord.ErrorCode;
import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.Remedy;
import dev.coord.Token;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Rule;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.event.EventKinds;
import dev.coord.lease.Grant;
import dev.coord.lease.Resource;
import dev.coord.task.TaskId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The decisions about leases. */
public final class LeaseRules {
    private static final Table<Grant> LEASES = new Table<>("lease", Grant.class);
    private static final Table<Instant> ENDS = new Table<>("lease-end", Instant.class);
    private static final Duration END_KEPT_FOR = Duration.ofDays(30);

    private LeaseRules() {}

    /** Returns the live grant. One that has run out is removed, and its expiry recorded. */
    public static Optional<Grant> live(Tx tx, Resource resource) {
        Optional<Grant> grant = tx.get(row(tx, resource));
        if (grant.isPresent() && tx.hasPassed(grant.get().expiresAt())) {
            tx.evenIfRefused(() -> end(tx, grant.get(), EventKinds.LEASE_EXPIRED));
            return Optional.empty();
        }
        return grant;
    }

    /** Returns the live grant if this is its token, and {@code stale-token} otherwise. It fences the rule's commit. */
    public static Outcome<Grant> heldWith(Tx tx, Resource resource, Token token) {
        Optional<Grant> grant = live(tx, resource);
        return grant.filter(live -> live.token().equals(token))
                .map(Outcome::ok)
                .orElseGet(() -> Outcome.refused(stale(resource, token, grant)));
    }

    /**
     * Returns the live grant if it is this very one, and {@code stale-token} otherwise. Unlike the token, that holds in a
     * store that has lost commits too.
     */
    public static Outcome<Grant> heldAs(Tx tx, Grant mine) {
        return heldWith(tx, mine.resource(), mine.token())
                .flatMap(live ->
                        live.agent().equals(mine.agent()) && live.grantedAt().equals(mine.grantedAt())
                                ? Outcome.ok(live)
                                : Outcome.refused(stale(mine.resource(), mine.token(), Optional.of(live))));
    }

    /** Grants a free resource to the caller. */
    public static Outcome<Grant> grant(Tx tx, Resource resource, Duration ttl, @Nullable TaskId task) {
        return grant(
                tx,
                new Grant(resource, tx.agent(), tx.token(), tx.now(), tx.after(ttl), ttl, task),
                EventKinds.LEASE_GRANTED);
    }

    /** Grants a free resource again under an earlier token. Only a task's rules may do so, having seen no grant since. */
    public static Outcome<Grant> revive(Tx tx, Grant earlier, Duration ttl) {
        return grant(tx, lasting(tx, earlier, ttl), EventKinds.LEASE_REVIVED);
    }

    /** Extends a live lease, by its own TTL unless one is given. An expired one stays expired, even if nobody has taken it. */
    public static Outcome<Grant> renew(Tx tx, Resource resource, Token token, @Nullable Duration ttl) {
        return heldWith(tx, resource, token)
                .map(grant -> store(tx, lasting(tx, grant, ttl == null ? grant.ttl() : ttl), EventKinds.LEASE_RENEWED));
    }

    /** Frees a resource for the holder of its token. */
    public static Outcome<Grant> release(Tx tx, Resource resource, Token token) {
        return heldWith(tx, resource, token).map(grant -> end(tx, grant, EventKinds.LEASE_RELEASED));
    }

    /** Returns the repositories that have a grant of their own. */
    public static List<String> repositories(Tx tx) {
        return Stream.of(Resource.Kind.values())
                .flatMap(kind -> tx.nextParts(LEASES.under(kind)).stream())
                .filter(scope -> !scope.isEmpty())
                .toList();
    }

    /** Returns a rule for each grant that this repository sees, which ends it. */
    public static List<Rule<?>> endings(Tx tx) {
        return Stream.of(Resource.Kind.values())
                .flatMap(kind -> tx.scan(LEASES.under(kind, scope(tx, kind))).stream())
                .<Rule<?>>map(grant -> (Rule<Grant>) later -> release(later, grant.resource(), grant.token()))
                .toList();
    }

    /** Returns the live grants of one kind, and records the expiry of the others. */
    public static List<Grant> list(Tx tx, Resource.Kind kind) {
        return tx.scan(LEASES.under(kind, scope(tx, kind))).stream()
                .filter(grant -> tx.now().isBefore(grant.expiresAt())
                        || live(tx, grant.resource()).isPresent())
                .toList();
    }

    /** Returns when the lease on a branch with this token ended, if that was recorded in the last 30 days. */
    public static Optional<Instant> endOf(Tx tx, Token token) {
        return tx.get(ENDS.at(token));
    }

    /** Returns where a resource's grant is kept, to prefetch or peek at it. */
    public static Row<Grant> row(Tx tx, Resource resource) {
        return LEASES.at(resource.kind(), scope(tx, resource.kind()), resource.name());
    }

    /** Returns the refusal that names a holder. */
    public static Refusal held(Tx tx, Object what, Grant grant, String hint) {
        String left = Durations.roughly(Duration.between(tx.now(), grant.expiresAt()));
        return Refusal.of(ErrorCode.HELD, what + " is held by " + grant.agent() + " for another " + left + ".", hint)
                .with("holder", grant.agent())
                .with("expiresAt", grant.expiresAt());
    }

    /** Does the same with a remedy. */
    public static Refusal held(Tx tx, Object what, Grant grant, Remedy remedy) {
        Refusal held = held(tx, what, grant, remedy.hint());
        return new Refusal(held.code(), held.message(), held.hint(), held.details(), remedy);
    }

    private static Outcome<Grant> grant(Tx tx, Grant grant, String kind) {
        Optional<Grant> holder = live(tx, grant.resource());
        if (holder.isPresent()) {
            return Outcome.refused(
                    held(tx, grant.resource(), holder.get(), "Try again once it is released or has expired."));
        }
        return Outcome.ok(store(tx, grant, kind));
    }

    private static Refusal stale(Resource resource, Token token, Optional<Grant> current) {
        String why =
                current.map(grant -> grant.agent() + " holds it now").orElse("the grant has expired or was released");
        Refusal refusal = Refusal.of(
                ErrorCode.STALE_TOKEN,
                resource + " is not held with token " + token + ": " + why + ".",
                "Stop the work that it guarded, and acquire it again.");
        return current.map(grant -> refusal.with("holder", grant.agent())).orElse(refusal);
    }

    private static Grant lasting(Tx tx, Grant grant, Duration ttl) {
        return new Grant(
                grant.resource(), grant.agent(), grant.token(), grant.grantedAt(), tx.after(ttl), ttl, grant.task());
    }

    private static Grant store(Tx tx, Grant grant, String kind) {
        tx.put(row(tx, grant.resource()), grant);
        tx.emit(event(kind, grant));
        return grant;
    }

    private static Grant end(Tx tx, Grant grant, String kind) {
        tx.delete(row(tx, grant.resource()));
        if (grant.resource().kind() == Resource.Kind.BRANCH) {
            tx.putFor(ENDS.at(grant.token()), Collections.min(List.of(tx.now(), grant.expiresAt())), END_KEPT_FOR);
        }
        tx.emit(event(kind, grant));
        return grant;
    }

    private static NewEvent event(String kind, Grant grant) {
        Resource resource = grant.resource();
        return NewEvent.event(resource.kind() == Resource.Kind.MUTEX ? "mutex" : "lease", kind)
                .with("resource", resource.name())
                .with("resourceKind", resource.kind())
                .with("holder", grant.agent())
                .with("token", grant.token())
                .with("expiresAt", grant.expiresAt())
                .with("task", grant.task());
    }

    private static String scope(Tx tx, Resource.Kind kind) {
        return switch (kind) {
            case BRANCH, PRESENCE, MERGER -> tx.repository();
            case NAMED, MUTEX, ROLE -> "";
        };
    }
}
