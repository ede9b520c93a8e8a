package dev.coord.core.watch;

import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.Row;
import dev.coord.core.engine.Table;
import dev.coord.core.engine.Tx;
import dev.coord.event.EventKinds;
import dev.coord.watch.Alert;
import dev.coord.watch.AlertReceiver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Alerts that some receiver has yet to take. One enters with the commit that causes it, and leaves when all have it. */
final class AlertOutbox {
    private static final Table<Pending> ALERTS = new Table<>("alert", Pending.class);

    /** After this many failures a receiver is taken to be down until the next sweep. */
    private static final int FAILURES_IN_A_SWEEP = 2;

    /** An alert, the receivers that have taken it, and how often each of the others has failed to. */
    record Pending(Alert alert, List<String> takenBy, Map<String, Integer> failures) {
        Row<Pending> row() {
            return ALERTS.at(Table.sortable(alert.at()), alert.id());
        }

        int failuresOf(String receiver) {
            return failures.getOrDefault(receiver, 0);
        }
    }

    private final WatchdogRole role;
    private final Map<String, AlertReceiver> receivers;
    private final SweepFailures problems;
    private int delivered;

    AlertOutbox(WatchdogRole role, Map<String, AlertReceiver> receivers, SweepFailures problems) {
        this.role = role;
        this.receivers = receivers;
        this.problems = problems;
    }

    static void add(Tx tx, Alert alert) {
        Pending pending = new Pending(alert, List.of(), Map.of());
        tx.put(pending.row(), pending);
        tx.emit(event(EventKinds.ALERT_RAISED, alert).with("title", alert.title()));
    }

    static List<Pending> pending(Tx tx) {
        return tx.scan(ALERTS.under());
    }

    static void drop(Tx tx, Pending pending) {
        tx.delete(pending.row());
        tx.emit(event(EventKinds.ALERT_DROPPED, pending.alert));
    }

    /** Offers each receiver what it lacks, and returns how many alerts have left the outbox. */
    int deliver(List<Pending> all) {
        for (Pending pending : all) {
            // The receiver that it was waiting for has been taken out of the settings.
            if (!receivers.isEmpty() && pending.takenBy.containsAll(receivers.keySet())) {
                role.commit(tx -> drop(tx, pending));
            }
        }
        receivers.forEach((name, receiver) -> serve(name, receiver, all));
        return delivered;
    }

    /**
     * Goes from the oldest alert. After a failure the least tried come first, so that one which the receiver always
     * rejects holds back nothing but the later alerts of its own incident.
     */
    private void serve(String name, AlertReceiver receiver, List<Pending> all) {
        List<Pending> owed = new ArrayList<>(
                all.stream().filter(pending -> !pending.takenBy.contains(name)).toList());
        List<Pending> failed = new ArrayList<>();
        while (failed.size() < FAILURES_IN_A_SWEEP) {
            Optional<Pending> next = owed.stream()
                    .filter(pending -> !failed.contains(pending)
                            && owed.stream().noneMatch(other -> precedes(other.alert, pending.alert)))
                    .min(Comparator.comparingInt(pending -> failed.isEmpty() ? 0 : pending.failuresOf(name)));
            if (next.isEmpty()) {
                return;
            }
            Pending pending = next.get();
            role.renew();
            if (problems.attempt(
                    "Alert " + pending.alert.id() + " did not reach " + name, () -> receiver.receive(pending.alert))) {
                owed.remove(pending);
                delivered += role.act(tx -> taken(tx, pending.row(), name)) ? 1 : 0;
            } else {
                failed.add(pending);
                role.commit(tx -> failed(tx, pending.row(), name));
            }
        }
    }

    private static boolean precedes(Alert one, Alert other) {
        return one.kind() == Alert.Kind.PAGE
                && other.kind() == Alert.Kind.RESOLVED
                && Objects.equals(one.incident(), other.incident());
    }

    private boolean taken(Tx tx, Row<Pending> row, String name) {
        Pending pending = tx.get(row).orElseThrow();
        List<String> takenBy =
                Stream.concat(pending.takenBy.stream(), Stream.of(name)).toList();
        tx.emit(event(EventKinds.ALERT_DELIVERED, pending.alert).with("receiver", name));
        boolean byAll = takenBy.containsAll(receivers.keySet());
        if (byAll) {
            tx.delete(row);
        } else {
            tx.put(row, new Pending(pending.alert, takenBy, pending.failures));
        }
        return byAll;
    }

    private static void failed(Tx tx, Row<Pending> row, String name) {
        Pending pending = tx.get(row).orElseThrow();
        if (pending.failuresOf(name) == 0) {
            tx.emit(event(EventKinds.ALERT_DELAYED, pending.alert).with("receiver", name));
        }
        Map<String, Integer> failures = new TreeMap<>(pending.failures);
        failures.merge(name, 1, Integer::sum);
        tx.put(row, new Pending(pending.alert, pending.takenBy, failures));
    }

    private static NewEvent event(String kind, Alert alert) {
        return NewEvent.event("watchdog", kind)
                .with("alert", alert.id())
                .with("alertKind", alert.kind())
                .with("incident", alert.incident());
    }
}
