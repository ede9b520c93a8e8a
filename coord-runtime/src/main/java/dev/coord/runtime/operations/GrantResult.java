package dev.coord.runtime.operations;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Refusal;
import dev.coord.RefusedException;
import dev.coord.Token;
import dev.coord.lease.Grant;
import dev.coord.lease.Lease;
import dev.coord.lease.Resource;
import dev.coord.runtime.catalogue.Call;
import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A lease or a mutex, as the doors show it.
 *
 * @param branch the resource's name, if it is a branch
 */
record GrantResult(
        String resource,
        @Nullable String branch,
        String agent,
        Token token,
        Instant expiresAt,
        @Nullable TaskId task) {
    static GrantResult of(Grant grant) {
        Resource resource = grant.resource();
        return new GrantResult(
                resource.name(),
                resource.kind() == Resource.Kind.BRANCH ? resource.name() : null,
                grant.agent(),
                grant.token(),
                grant.expiresAt(),
                grant.task());
    }

    /** Hands a new lease to the connection, if there is one, which keeps it alive for as long as {@code max_hold}. */
    static GrantResult kept(Call call, Lease lease) {
        if (!lease.isHeld()) {
            // The first answer to a repeated request, which has ended; or a grant that is about to. The store knows.
            lease.renew().orElseThrow();
        }
        call.heldGrants()
                .ifPresent(heldGrants -> heldGrants.keep(
                        lease.grant().resource(),
                        lease.keepAlive(call.coord().settings().work().maxHold(), lost -> {})));
        return of(lease.grant());
    }

    /** Returns the token that was given, or else the one that the connection holds. */
    static Token token(Call call, Resource resource, @Nullable Token given) {
        return Optional.ofNullable(given)
                .or(() -> call.heldGrants()
                        .flatMap(heldGrants -> heldGrants.get(resource, Lease.class))
                        .map(Lease::token))
                .orElseThrow(() -> call.isConnection()
                        ? new RefusedException(Refusal.of(
                                ErrorCode.STALE_TOKEN,
                                resource + " is not held by this connection.",
                                "Acquire it first."))
                        : NotAppliedException.invalid(
                                "The option --token is missing.", "Give the token that the acquire printed."));
    }

    /** Stops the connection from renewing a lease that was just released. */
    static GrantResult released(Call call, Grant grant) {
        call.heldGrants()
                .flatMap(heldGrants -> heldGrants.take(grant.resource(), Lease.class))
                .ifPresent(Lease::close);
        return of(grant);
    }
}
