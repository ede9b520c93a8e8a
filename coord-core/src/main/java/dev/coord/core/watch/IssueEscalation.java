package dev.coord.core.watch;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.event.EventKinds;
import dev.coord.watch.IncidentId;
import dev.coord.watch.IssueTracker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rung 3: one issue for a neglected incident. A tracker has no request ids, so each try is noted before it is sent, and
 * the next comes only after the first has had time to arrive and a look has not found it.
 */
final class IssueEscalation {
    private static final Table<Errand> ERRANDS = new Table<>("incident-issue", Errand.class);
    private static final List<String> LABELS = List.of("fleet-down", "operational-incident");
    private static final Duration LONGEST_IN_FLIGHT = Duration.ofMinutes(10);

    /** The issue as it is to be opened. */
    record Draft(IncidentId incident, String marker, Instant at, String title, String body) {}

    /**
     * What the tracker has still to be told.
     *
     * @param triedAt when a request to open it was last sent that may have arrived
     * @param receipt the closing comment, once the incident has closed
     */
    record Errand(
            Draft draft,
            @Nullable Instant triedAt,
            @Nullable String issue,
            @Nullable String receipt) {
        Row<Errand> row() {
            return ERRANDS.at(draft.incident);
        }

        Errand tried(@Nullable Instant at) {
            return new Errand(draft, at, issue, receipt);
        }
    }

    private final WatchdogRole role;
    private final IssueTracker tracker;

    IssueEscalation(WatchdogRole role, IssueTracker tracker) {
        this.role = role;
        this.tracker = tracker;
    }

    static void begin(Tx tx, Draft draft) {
        tx.put(ERRANDS.at(draft.incident), new Errand(draft, null, null, null));
    }

    /** Has the incident's issue closed, or never opened if it is not too late for that. */
    static void end(Tx tx, IncidentId incident, String receipt) {
        tx.get(ERRANDS.at(incident)).ifPresent(errand -> {
            if (errand.triedAt == null && errand.issue == null) {
                tx.delete(errand.row());
            } else {
                tx.put(errand.row(), new Errand(errand.draft, errand.triedAt, errand.issue, receipt));
            }
        });
    }

    static List<Errand> pending(Tx tx) {
        return tx.scan(ERRANDS.under());
    }

    /** Takes an errand as far as it can go now. */
    void pursue(Errand errand) {
        String issue = errand.issue != null
                ? errand.issue
                : findOrOpen(errand).map(found -> record(errand, found)).orElse(null);
        if (issue != null && errand.receipt != null) {
            role.renew();
            tracker.close(issue, errand.receipt);
            role.commit(tx -> {
                tx.delete(errand.row());
                tx.emit(event(EventKinds.ISSUE_CLOSED, errand).with("issue", issue));
            });
        }
    }

    private Optional<IssueTracker.Issue> findOrOpen(Errand errand) {
        Draft draft = errand.draft;
        // Asked before the look, which would prove nothing about a request that arrives after it.
        boolean nothingInFlight =
                role.act(tx -> errand.triedAt == null || tx.hasPassed(errand.triedAt.plus(LONGEST_IN_FLIGHT)));
        Optional<IssueTracker.Issue> found = tracker.find(draft.marker, draft.at);
        if (found.isPresent() || !nothingInFlight) {
            return found;
        }
        if (errand.receipt != null) {
            role.commit(tx -> tx.delete(errand.row()));
            return Optional.empty();
        }
        role.commit(tx -> tx.put(errand.row(), errand.tried(tx.now())));
        try {
            return Optional.of(tracker.open(draft.marker, draft.title, draft.body, LABELS));
        } catch (NotAppliedException e) {
            if (e.code() != ErrorCode.INTERRUPTED) {
                role.commit(tx -> tx.put(errand.row(), errand.tried(null)));
            }
            throw e;
        }
    }

    private String record(Errand errand, IssueTracker.Issue issue) {
        role.commit(tx -> {
            tx.put(errand.row(), new Errand(errand.draft, errand.triedAt, issue.id(), errand.receipt));
            IncidentRecord.find(tx, errand.draft.incident)
                    .ifPresent(incident -> tx.put(incident.row(), incident.withIssue(issue.url())));
            tx.emit(event(EventKinds.ISSUE_OPENED, errand)
                    .with("issue", issue.id())
                    .with("url", issue.url()));
        });
        return issue.id();
    }

    private static NewEvent event(String kind, Errand errand) {
        return NewEvent.event("watchdog", kind).with("incident", errand.draft.incident);
    }
}
