package dev.coord.queue;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A check with its settings.
 *
 * @param scopes the {@linkplain QueueSettings#scopes() scopes} that it depends on. It is skipped for a change that lies
 *     wholly within other scopes; with none it always runs.
 */
public record NamedCheck(String name, Check body, Duration timeout, List<String> scopes) implements Check {
    /** The timeout when none is given. */
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(30);

    public NamedCheck {
        Limits.name("check name", name);
        if (Limits.timeoutNanos(timeout) == 0) {
            throw NotAppliedException.invalid(
                    "The timeout of the check " + name + " is not positive.", "Give one such as 30m.");
        }
        scopes = List.copyOf(scopes);
    }

    /** Returns this check with another timeout. */
    public NamedCheck withTimeout(Duration limit) {
        return new NamedCheck(name, body, limit, scopes);
    }

    /** Returns this check for these scopes only. */
    public NamedCheck withScopes(List<String> names) {
        return new NamedCheck(name, body, timeout, names);
    }

    /** Names the checks that have no name, and numbers those whose name is taken. */
    static List<NamedCheck> distinct(List<? extends Check> checks) {
        Map<String, NamedCheck> byName = new LinkedHashMap<>();
        for (Check check : checks) {
            String wanted = check instanceof NamedCheck named ? named.name() : "check";
            String name = wanted;
            for (int number = 2; byName.containsKey(name); number++) {
                name = wanted + "-" + number;
            }
            byName.put(name, Check.named(name, check));
        }
        return List.copyOf(byName.values());
    }

    @Override
    public Verdict run(CheckContext candidate) throws Exception {
        return body.run(candidate);
    }
}
