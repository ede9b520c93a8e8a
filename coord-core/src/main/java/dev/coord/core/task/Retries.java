package dev.coord.core.task;

import static java.util.Objects.requireNonNullElse;

import dev.coord.Token;
import dev.coord.core.json.Json;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a task's attempts so far mean for its next.
 *
 * @param rounds how often it has gone round each {@link Bound}, by name
 * @param depth how many splits lie between it and a person's task
 * @param question what a person is asked, while it is asking or parked
 * @param notBefore when its back-off or postponement ends
 * @param bindsAll whether that holds for every start, and not only for pools
 * @param setAsideAt where in the log its holder closed it with no ending; 0 if none did
 * @param firstIdleFailure the commit of its first failure that changed nothing, outside an outage
 */
record Retries(
        Map<String, Integer> rounds,
        int depth,
        @Nullable String question,
        @Nullable Instant notBefore,
        boolean bindsAll,
        long setAsideAt,
        @Nullable Token firstIdleFailure) {
    static final Retries NONE = atDepth(0);

    static Retries atDepth(int depth) {
        return new Retries(Map.of(), depth, null, null, false, 0, null);
    }

    int times(Bound bound) {
        return rounds.getOrDefault(Json.word(bound), 0);
    }

    Retries plus(Bound bound, int amount) {
        Map<String, Integer> more = new TreeMap<>(rounds);
        more.put(Json.word(bound), Math.max(0, times(bound) + amount));
        return new Retries(more, depth, question, notBefore, bindsAll, setAsideAt, firstIdleFailure);
    }

    Retries asking(@Nullable String text) {
        return new Retries(rounds, depth, text, notBefore, bindsAll, setAsideAt, firstIdleFailure);
    }

    Retries delayed(@Nullable Instant until, boolean forAll) {
        return new Retries(rounds, depth, question, until, forAll, setAsideAt, firstIdleFailure);
    }

    Retries setAside(long cursor) {
        return new Retries(rounds, depth, question, notBefore, bindsAll, cursor, firstIdleFailure);
    }

    Retries failedIdle(Token commit) {
        return new Retries(
                rounds, depth, question, notBefore, bindsAll, setAsideAt, requireNonNullElse(firstIdleFailure, commit));
    }

    /** Returns these with nothing left that holds the task back. */
    Retries unhindered() {
        return asking(null).delayed(null, false).setAside(0);
    }
}
