package dev.coord.runtime.inspection;

import dev.coord.event.Event;
import dev.coord.event.EventKinds;
import dev.coord.runtime.overview.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts {@link Usage} from the events, in one pass. */
final class UsageCounter {
    private static final class Count {
        final String catches;
        long ran;
        long caught;
        long waitedMillis;

        Count(String catches) {
            this.catches = catches;
        }
    }

    private final Map<String, Count> counts = new LinkedHashMap<>();
    private final Count tasks = count("tasks", "hand-overs of a departed agent's work");
    private final Count leases = count("leases", "leases that ran out");
    private final Count mutexes = count("mutexes", "waits behind another holder");
    private final Count claims = count("claims", "overlaps");
    private final Count worktrees = count("worktrees", "removals, each after a snapshot");
    private final Count messages = count("messages", "messages acknowledged");
    private final Count approvals = count("approvals", "objections and revocations");
    private final Count queue = count("merge queue", "rejected entries");

    /** For each open entry, the time up to which its wait for approval is counted, and when it was submitted. */
    private final Map<String, Instant> reviewed = new HashMap<>();

    private final Map<String, Instant> submitted = new HashMap<>();

    void add(Event event) {
        String entry = event.text("repo").orElse("") + "/" + event.text("entry").orElse("");
        boolean mutex = event.source().equals("mutex");
        switch (event.source().equals("user") ? "" : event.kind()) {
            case EventKinds.TASK_STARTED -> tasks.ran++;
            case EventKinds.WORK_HANDED_OVER -> tasks.caught++;
            case EventKinds.LEASE_GRANTED -> (mutex ? mutexes : leases).ran++;
            case EventKinds.LEASE_EXPIRED -> leases.caught += mutex ? 0 : 1;
            case EventKinds.MUTEX_WAIT_STARTED -> mutexes.caught++;
            case EventKinds.MUTEX_WAIT_ENDED ->
                mutexes.waitedMillis += millis(event.data().get("waitedMillis"));
            case EventKinds.CLAIM_DECLARED -> claims.ran++;
            case EventKinds.CLAIM_CONFLICT -> claims.caught++;
            case EventKinds.WORKTREE_CREATED -> worktrees.ran++;
            case EventKinds.WORKTREE_REMOVED -> worktrees.caught++;
            case EventKinds.MESSAGE_SENT -> messages.ran++;
            case EventKinds.MESSAGE_ACKNOWLEDGED -> {
                messages.caught++;
                messages.waitedMillis += millis(event.data().get("waitedMillis"));
            }
            case EventKinds.ENTRY_SUBMITTED -> {
                queue.ran++;
                submitted.put(entry, event.at());
                reviewed.put(entry, event.at());
            }
            case EventKinds.ENTRY_APPROVED -> {
                approvals.ran++;
                approvals.waitedMillis += since(reviewed.replace(entry, event.at()), event);
            }
            case EventKinds.ENTRY_OBJECTED, EventKinds.REVIEW_REVOKED -> {
                approvals.ran++;
                approvals.caught++;
            }
            case EventKinds.ENTRY_LANDED, EventKinds.ENTRY_REJECTED, EventKinds.ENTRY_WITHDRAWN -> {
                queue.caught += event.kind().equals(EventKinds.ENTRY_REJECTED) ? 1 : 0;
                queue.waitedMillis += since(submitted.remove(entry), event);
                reviewed.remove(entry);
            }
            case EventKinds.CHECK_FINISHED -> addSteps(event);
            default -> {}
        }
    }

    List<Usage> result() {
        return counts.entrySet().stream()
                .map(row -> new Usage(
                        row.getKey(),
                        row.getValue().ran,
                        row.getValue().caught,
                        row.getValue().catches,
                        Duration.ofMillis(row.getValue().waitedMillis)))
                .toList();
    }

    private void addSteps(Event event) {
        for (Object item : event.data().get("steps") instanceof List<?> steps ? steps : List.of()) {
            Map<?, ?> step = (Map<?, ?>) item;
            Count check = count("check " + step.get("check"), "runs that did not pass");
            check.ran++;
            check.caught += "passed".equals(step.get("verdict")) ? 0 : 1;
            check.waitedMillis += millis(step.get("millis"));
        }
    }

    private Count count(String mechanism, String catches) {
        return counts.computeIfAbsent(mechanism, name -> new Count(catches));
    }

    private static long since(@Nullable Instant start, Event end) {
        return start == null ? 0 : Duration.between(start, end.at()).toMillis();
    }

    private static long millis(@Nullable Object value) {
        return value instanceof Number number ? number.longValue() : 0;
    }
}
