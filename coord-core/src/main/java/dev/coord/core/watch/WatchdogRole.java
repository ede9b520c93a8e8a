package dev.coord.core.watch;

import dev.coord.Outcome;
import dev.coord.Refusal;
import dev.coord.Token;
import dev.coord.core.engine.Session;
import dev.coord.core.engine.Tx;
import dev.coord.core.lease.LeaseRules;
import dev.coord.lease.Grant;
import dev.coord.lease.Resource;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One watchdog's hold on the role. It is renewed by the commits that it fences, and so needs no thread. */
final class WatchdogRole {
    private static final Resource WATCHDOG = new Resource(Resource.Kind.ROLE, "watchdog");

    private final Session session;
    private final Duration ttl;
    private volatile @Nullable Token token;

    WatchdogRole(Session session, Duration ttl) {
        this.session = session;
        this.ttl = ttl;
    }

    /** Takes the role unless this watchdog still has it. It is refused with {@code held}. */
    Outcome<Grant> take() {
        Token held = token;
        Outcome<Grant> grant = session.update(tx -> LeaseRules.live(tx, WATCHDOG)
                .filter(live -> live.token().equals(held))
                .map(Outcome::ok)
                .orElseGet(() -> LeaseRules.grant(tx, WATCHDOG, ttl, null)));
        token = grant.toOptional().map(Grant::token).orElse(null);
        return grant;
    }

    /** Commits a rule under the role, and renews that. It throws {@link Lost} if the role has run out. */
    <T> T act(Function<Tx, T> rule) {
        Token held = Objects.requireNonNull(token);
        Outcome<T> outcome =
                session.update(tx -> LeaseRules.renew(tx, WATCHDOG, held, ttl).map(grant -> rule.apply(tx)));
        if (outcome instanceof Outcome.Refused<T> refused) {
            throw new Lost(refused.reason());
        }
        return outcome.orElseThrow();
    }

    /** Does what {@link #act} does, for a rule with no answer. */
    void commit(Consumer<Tx> rule) {
        act(tx -> {
            rule.accept(tx);
            return true;
        });
    }

    /** Makes sure of the role for a whole TTL, before an effect outside the store. */
    void renew() {
        commit(tx -> {});
    }

    void release() {
        Token held = token;
        token = null;
        if (held != null) {
            session.update(tx -> LeaseRules.release(tx, WATCHDOG, held));
        }
    }

    /** Ends a sweep whose watchdog no longer holds the role. */
    static final class Lost extends RuntimeException {
        final Refusal reason;

        Lost(Refusal reason) {
            super(reason.message());
            this.reason = reason;
        }
    }
}
