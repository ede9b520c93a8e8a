package dev.coord.core.engine;

import dev.coord.core.json.Json;
import dev.coord.event.EventKinds;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells in the logger {@value #NAME} what this process has made happen, a line for each event that it commits. WARN is for
 * what somebody should look at, and DEBUG for upkeep and for what only accompanies another event.
 */
public final class ActivityLog {
    /** The logger's name. */
    public static final String NAME = "dev.coord.activity";

    private static final Logger LOG = LoggerFactory.getLogger(NAME);
    private static final int LONGEST_VALUE_CHARS = 200;
    private static final Set<String> NEED_A_LOOK = Set.of(
            EventKinds.TASK_PARKED,
            EventKinds.TASK_ASKED,
            EventKinds.OUTAGE_OPENED,
            EventKinds.POOL_PAUSED,
            EventKinds.TARGET_RED,
            EventKinds.QUEUE_PAUSED,
            EventKinds.CHECK_FLAKED,
            EventKinds.INCIDENT_OPENED,
            EventKinds.INCIDENT_ESCALATED,
            EventKinds.ALERT_DROPPED);
    private static final Set<String> ROUTINE = Set.of(
            EventKinds.LEASE_RENEWED,
            EventKinds.CLAIM_RENEWED,
            EventKinds.HEARTBEAT,
            EventKinds.BRANCH_ALLOCATED,
            EventKinds.BRANCH_RELEASED,
            EventKinds.WORKTREE_CREATED,
            EventKinds.TASK_SUBMITTED,
            EventKinds.TASK_RETURNED,
            EventKinds.CHECK_STARTED,
            EventKinds.CHECK_CANCELLED,
            EventKinds.LANDING_BEGUN);

    private ActivityLog() {}

    /** Warns that a holder has found its grant gone. */
    public static void lost(String agent, String what, String why) {
        LOG.warn("Grant lost: agent={} grant={} reason={}", shown(agent), shown(what), shown(why));
    }

    static void committed(NewEvent event, Caller caller, long revision) {
        if (isRoutine(event)) {
            if (LOG.isDebugEnabled()) {
                LOG.debug(line(event, caller, revision));
            }
        } else if (NEED_A_LOOK.contains(event.kind)) {
            LOG.warn(line(event, caller, revision));
        } else if (LOG.isInfoEnabled()) {
            LOG.info(line(event, caller, revision));
        }
    }

    private static String line(NewEvent event, Caller caller, long revision) {
        Map<String, Object> fields = new LinkedHashMap<>(Map.of("agent", caller.agent()));
        if (!caller.repository().equals(Caller.HOME)) {
            fields.put("repo", caller.repository());
        }
        // What a user has appended may hold anything, secrets too.
        if (!event.source.equals("user")) {
            event.data.entrySet().stream()
                    .filter(field -> field.getKey().equals("task"))
                    .forEach(task -> fields.put("task", task.getValue()));
            fields.putAll(event.data);
        }
        StringBuilder line =
                new StringBuilder(event.source.equals("user") ? shown(event.kind) : inWords(event.kind)).append(':');
        fields.forEach((name, value) ->
                line.append(' ').append(name).append('=').append(shown(Tx.PENDING.equals(value) ? revision : value)));
        return line.toString();
    }

    private static boolean isRoutine(NewEvent event) {
        boolean partOfATask = event.data.containsKey("task")
                && Set.of("lease", "claim").contains(event.source)
                && !event.kind.equals(EventKinds.CLAIM_CONFLICT);
        // The supervisor warns in its own words.
        return partOfATask || Set.of("user", "supervisor").contains(event.source) || ROUTINE.contains(event.kind);
    }

    private static String inWords(String kind) {
        return kind.charAt(0) + kind.substring(1).replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT);
    }

    /** JSON keeps whatever an agent wrote on one line. A plain word needs no quotes. */
    private static String shown(Object value) {
        String json = Json.write(value);
        if (json.length() > LONGEST_VALUE_CHARS) {
            return json.substring(0, LONGEST_VALUE_CHARS) + "...";
        }
        return json.matches("\"[\\w./:@+-]+\"") ? json.substring(1, json.length() - 1) : json;
    }
}
