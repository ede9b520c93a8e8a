package dev.coord.core.watch;

import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.event.EventKinds;
import dev.coord.watch.Alert;
import dev.coord.watch.WatchdogSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The rule of one sweep. Sweeps exclude each other through the {@link SweepRecord}. Only the streams on which a verdict
 * rests are conditions of the commit, so a late heartbeat averts a page, and healthy streams never hold a sweep up.
 */
final class SweepRule {
    private static final Row<Long> COUNT = new Table<>("incident-count", Long.class).at();

    /** Keeps an incident's record, and its page, well within a store's limits. */
    private static final int MOST_STREAMS_IN_AN_INCIDENT = 1000;

    /** A sweep's time, the alerts that it raised, and the problems that the sweep before it left. */
    record Judged(Instant at, List<Alert> raised, List<String> earlierProblems) {}

    private final Tx tx;
    private final WatchdogSettings settings;
    private final Map<String, StreamRecord> streams = new TreeMap<>();
    private final Map<Long, IncidentRecord> incidents = new TreeMap<>();
    private final List<Alert> raised = new ArrayList<>();

    private SweepRule(Tx tx, WatchdogSettings settings) {
        this.tx = tx;
        this.settings = settings;
    }

    static Judged sweep(Tx tx, WatchdogSettings settings) {
        return new SweepRule(tx, settings).climb();
    }

    private Judged climb() {
        Optional<SweepRecord> last = tx.get(SweepRecord.ROW);
        tx.prefetch(List.of(), List.of(StreamRecord.TABLE.under(), IncidentRecord.OPEN.under()));
        tx.scan(StreamRecord.TABLE.under()).forEach(stream -> streams.put(stream.name(), stream));
        tx.scan(IncidentRecord.OPEN.under()).forEach(incident -> incidents.put(incident.number(), incident));

        Instant wokeAt = last.map(this::noticeSleep).orElse(null);
        List.copyOf(incidents.values()).stream().filter(this::hasRecovered).forEach(this::close);
        group(probe(wokeAt));
        List.copyOf(incidents.values()).stream().filter(this::isNeglected).forEach(this::escalate);

        Instant digestedAt = last.map(SweepRecord::digestedAt).orElse(tx.now());
        if (!tx.now().isBefore(DailyDigest.next(digestedAt, settings.digestAt()))) {
            raise(DailyDigest.make(tx, streams.values(), incidents.size()));
            digestedAt = tx.now();
        }
        List<String> problems = last.map(SweepRecord::problems).orElse(List.of());
        tx.put(
                SweepRecord.ROW,
                new SweepRecord(tx.agent(), tx.now(), tx.after(settings.wakeGap()), wokeAt, digestedAt, problems));
        return new Judged(tx.now(), List.copyOf(raised), problems);
    }

    private @Nullable Instant noticeSleep(SweepRecord last) {
        if (!tx.hasPassed(last.overdueAt().plusMillis(1))) {
            return last.wokeAt();
        }
        tx.emit(NewEvent.event("watchdog", EventKinds.WATCHDOG_WOKE)
                .with("gap", Duration.between(last.at(), tx.now())));
        return tx.now();
    }

    /** Returns the streams that are newly down, in the order in which they tripped. */
    private List<StreamRecord> probe(@Nullable Instant wokeAt) {
        List<StreamRecord> down = new ArrayList<>();
        for (StreamRecord before : List.copyOf(streams.values())) {
            StreamRecord stream = before.with(SilenceProbes.judge(before, tx.now(), wokeAt, settings));
            if (!stream.equals(before)) {
                tx.put(stream.row(), stream);
                streams.put(stream.name(), stream);
                if (stream.silence().down()) {
                    down.add(stream);
                }
                StreamRecord.Suspicion suspicion = stream.silence().suspicion();
                if (suspicion != null
                        && (suspicion.probes() == 0 || stream.silence().down())) {
                    tx.emit(NewEvent.event(
                                    "watchdog",
                                    stream.silence().down() ? EventKinds.STREAM_DOWN : EventKinds.STREAM_SILENT)
                            .with("stream", stream.name())
                            .with("host", stream.host()));
                }
            }
        }
        down.sort(Comparator.comparing(SweepRule::trippedAt));
        return down;
    }

    private void group(List<StreamRecord> down) {
        Set<Long> paged = Set.copyOf(incidents.keySet());
        for (StreamRecord stream : down) {
            if (incidents.values().stream()
                    .noneMatch(incident -> incident.streams().contains(stream.name()))) {
                IncidentRecord incident = incidents.values().stream()
                        .filter(open -> isSameOutage(open, stream))
                        .findFirst()
                        .orElseGet(() -> newIncident(stream));
                store(incident.joinedBy(stream.name()));
                if (paged.contains(incident.number())) {
                    tx.emit(incident.event(EventKinds.INCIDENT_JOINED).with("stream", stream.name()));
                }
            }
        }
        for (IncidentRecord incident : incidents.values()) {
            if (!paged.contains(incident.number())) {
                tx.emit(incident.event(EventKinds.INCIDENT_OPENED).with("streams", incident.streams()));
                raise(new IncidentText(incident, streams, tx.now()).page());
            }
        }
    }

    /** A slow stream on a dead host trips long after the quick ones, and is no news either. */
    private boolean isSameOutage(IncidentRecord incident, StreamRecord stream) {
        String host = stream.host();
        if (host == null || !host.equals(incident.host()) || incident.streams().size() >= MOST_STREAMS_IN_AN_INCIDENT) {
            return false;
        }
        return Duration.between(incident.trippedAt(), trippedAt(stream)).abs().compareTo(settings.groupWindow()) <= 0
                || streams.values().stream()
                        .noneMatch(other -> host.equals(other.host()) && other.hasReportedAfter(incident.trippedAt()));
    }

    private IncidentRecord newIncident(StreamRecord first) {
        long number = tx.get(COUNT).orElse(0L) + 1;
        tx.put(COUNT, number);
        return new IncidentRecord(number, first.host(), List.of(), trippedAt(first), tx.now(), null, null, null, null);
    }

    private boolean isNeglected(IncidentRecord incident) {
        return incident.acknowledgedBy() == null
                && incident.escalatedAt() == null
                && !tx.now().isBefore(incident.openedAt().plus(settings.issueAfter()));
    }

    private void escalate(IncidentRecord incident) {
        store(incident.escalated(tx.now()));
        tx.emit(incident.event(EventKinds.INCIDENT_ESCALATED));
        IssueEscalation.begin(tx, new IncidentText(incident, streams, tx.now()).issue());
    }

    private boolean hasRecovered(IncidentRecord incident) {
        return incident.streams().stream()
                .map(streams::get)
                .allMatch(stream -> stream == null
                        || stream.terms() == null
                        || stream.streak(tx.now()) >= settings.recoveryTicks());
    }

    private void close(IncidentRecord open) {
        IncidentRecord closed = open.closed(tx.now());
        incidents.remove(open.number());
        tx.delete(open.row());
        tx.put(closed.row(), closed);
        tx.emit(closed.event(EventKinds.INCIDENT_CLOSED).with("streams", closed.streams()));
        Alert receipt = new IncidentText(closed, streams, tx.now()).receipt();
        raise(receipt);
        IssueEscalation.end(tx, closed.id(), IncidentText.verbatim(receipt.text()));
    }

    private void store(IncidentRecord incident) {
        incidents.put(incident.number(), incident);
        tx.put(incident.row(), incident);
    }

    private void raise(Alert alert) {
        AlertOutbox.add(tx, alert);
        raised.add(alert);
    }

    private static Instant trippedAt(StreamRecord stream) {
        return Objects.requireNonNull(stream.silence().suspicion()).trippedAt();
    }
}
