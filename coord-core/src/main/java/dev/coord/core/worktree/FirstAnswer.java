package dev.coord.core.worktree;

import dev.coord.Outcome;
import dev.coord.core.engine.Request;
import dev.coord.core.engine.Session;
import java.util.Optional;

/** Finds the answer that a caller's request id already has, so that a repeat does none of its steps in Git again. */
public final class FirstAnswer {
    private FirstAnswer() {}

    /** Returns the first answer to a request, if it has had one. It changes nothing. */
    public static <T> Optional<Outcome<T>> to(Session session, Request<T> request) {
        if (session.caller().requestId() == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(session.request(request, tx -> {
                throw new Unanswered();
            }));
        } catch (Unanswered e) {
            return Optional.empty();
        }
    }

    /** The loop runs a rule only for a request that has no answer yet. */
    private static final class Unanswered extends RuntimeException {}
}
