package dev.coord.lease;

import dev.coord.Outcome;
import dev.coord.Token;
import dev.coord.task.TaskId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Leases on {@linkplain Resource#named named resources} and {@linkplain Resource#branch branches}.
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface Leases {
    /** Takes a free resource for {@link Lease#DEFAULT_TTL}. */
    default Outcome<Lease> acquire(Resource resource) {
        return acquire(resource, Lease.DEFAULT_TTL);
    }

    /** Takes a free resource. Refused with {@code held} while it has a live holder, even one of the same name. */
    Outcome<Lease> acquire(Resource resource, Duration ttl);

    /** Takes a free resource, and notes the task that it is for. */
    Outcome<Lease> acquire(Resource resource, Duration ttl, TaskId task);

    /** Extends a live lease by its own TTL, for a caller that has only the token. An expired one stays expired. */
    Outcome<Grant> renew(Resource resource, Token token);

    /** Makes a live lease last for {@code ttl} from now, for a caller that has only the token. */
    Outcome<Grant> renew(Resource resource, Token token, Duration ttl);

    /** Frees a resource, for a caller that has only the token. */
    Outcome<Grant> release(Resource resource, Token token);

    /** Returns the live grant of a resource of any kind. */
    Optional<Grant> holder(Resource resource);

    /** Returns the live leases on named resources and branches, those that tasks hold included. */
    List<Grant> list();
}
