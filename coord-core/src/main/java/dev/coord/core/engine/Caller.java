package dev.coord.core.engine;

import dev.coord.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Who asks.
 *
 * @param repository the name in the store of the repository that branches, claims, tasks and queues belong to
 * @param requestId the caller's own id for its next request
 */
public record Caller(
        String agent, String repository, @Nullable String requestId) {
    /** The name of the repository when only one uses the store. */
    public static final String HOME = ".";

    public Caller {
        Limits.name("agent name", agent);
        Limits.name("repository name", repository);
        if (requestId != null) {
            Limits.name("request id", requestId);
        }
    }

    /** Returns an agent in the home repository. */
    public static Caller of(String agent) {
        return new Caller(agent, HOME, null);
    }
}
