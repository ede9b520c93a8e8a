package dev.coord.core.watch;

import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.watch.Incident;
import dev.coord.watch.IncidentId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is stored of an incident. */
record IncidentRecord(
        long number,
        @Nullable String host,
        List<String> streams,
        Instant trippedAt,
        Instant openedAt,
        @Nullable String acknowledgedBy,
        @Nullable Instant escalatedAt,
        @Nullable String issue,
        @Nullable Instant closedAt) {
    static final Table<IncidentRecord> OPEN = new Table<>("incident", IncidentRecord.class);
    static final Table<IncidentRecord> CLOSED = new Table<>("incident-closed", IncidentRecord.class);

    private static final Pattern ID = Pattern.compile("i[1-9]\\d{0,17}");

    static Optional<IncidentRecord> find(Tx tx, IncidentId id) {
        if (!ID.matcher(id.value()).matches()) {
            return Optional.empty();
        }
        long number = Long.parseLong(id.value().substring(1));
        return tx.get(row(number, false)).or(() -> tx.get(row(number, true)));
    }

    private static Row<IncidentRecord> row(long number, boolean closed) {
        return closed ? CLOSED.at(Table.sortable(Long.MAX_VALUE - number)) : OPEN.at(Table.sortable(number));
    }

    Row<IncidentRecord> row() {
        return row(number, closedAt != null);
    }

    IncidentId id() {
        return new IncidentId("i" + number);
    }

    IncidentRecord joinedBy(String stream) {
        List<String> more =
                Stream.concat(streams.stream(), Stream.of(stream)).sorted().toList();
        return new IncidentRecord(
                number, host, more, trippedAt, openedAt, acknowledgedBy, escalatedAt, issue, closedAt);
    }

    IncidentRecord acknowledged(String agent) {
        return new IncidentRecord(number, host, streams, trippedAt, openedAt, agent, escalatedAt, issue, closedAt);
    }

    IncidentRecord escalated(Instant now) {
        return new IncidentRecord(number, host, streams, trippedAt, openedAt, acknowledgedBy, now, issue, closedAt);
    }

    IncidentRecord withIssue(String url) {
        return new IncidentRecord(
                number, host, streams, trippedAt, openedAt, acknowledgedBy, escalatedAt, url, closedAt);
    }

    IncidentRecord closed(Instant now) {
        return new IncidentRecord(number, host, streams, trippedAt, openedAt, acknowledgedBy, escalatedAt, issue, now);
    }

    NewEvent event(String kind) {
        return NewEvent.event("watchdog", kind).with("incident", id()).with("host", host);
    }

    Incident toIncident() {
        Incident.State live = acknowledgedBy == null ? Incident.State.OPEN : Incident.State.ACKNOWLEDGED;
        return new Incident(
                id(),
                host,
                streams,
                closedAt == null ? live : Incident.State.CLOSED,
                trippedAt,
                openedAt,
                acknowledgedBy,
                escalatedAt,
                issue,
                closedAt);
    }
}
