package dev.coord.testkit.check;

import dev.coord.event.Event;
import dev.coord.event.EventKinds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A statement about a whole event log, from its first event.
 *
 * <p>You may implement this interface: a later release adds only default methods.
 */
@FunctionalInterface
public interface Invariant {
    /**
     * Checks the log.
     *
     * @throws AssertionError that names the events at fault
     */
    void check(List<Event> log);

    /** Holds if the events are numbered from 1 without a gap, and their times never fall. */
    static Invariant gaplessLog() {
        return log -> {
            for (int i = 0; i < log.size(); i++) {
                Event event = log.get(i);
                if (event.seq() != i + 1) {
                    throw new AssertionError("The log has event " + event.seq() + " where " + (i + 1) + " belongs.");
                }
                if (i > 0 && event.at().isBefore(log.get(i - 1).at())) {
                    throw new AssertionError("Time runs backwards at event " + event.seq() + ".");
                }
            }
        };
    }

    /**
     * Holds if no lease, mutex, task or role is granted while an earlier grant is live, none expires early, and each is
     * renewed and released only under its live token.
     */
    static Invariant mutualExclusion() {
        return log -> log.forEach(new Holders()::accept);
    }

    /** Holds if each new grant of a resource has a higher token than every grant of it before. */
    static Invariant risingTokens() {
        return log -> {
            Map<String, Long> highest = new HashMap<>();
            for (Event event : log) {
                if (event.kind().equals(EventKinds.LEASE_GRANTED) && Holders.isOfALease(event)) {
                    Long before = highest.put(Holders.resourceOf(event), Holders.tokenOf(event));
                    if (before != null && before >= Holders.tokenOf(event)) {
                        throw new AssertionError("Event " + event.seq() + " grants " + Holders.resourceOf(event)
                                + " with token " + Holders.tokenOf(event) + ", after token " + before + ".");
                    }
                }
            }
        };
    }

    /** Holds if no two events of this kind agree in all these fields of their data. */
    static Invariant atMostOnce(String kind, String... fields) {
        return log -> {
            Map<List<String>, Event> seen = new HashMap<>();
            for (Event event : log) {
                if (event.kind().equals(kind)) {
                    List<String> identity = Stream.of(fields)
                            .map(field -> field + "="
                                    + event.text(field)
                                            .orElseThrow(() -> new AssertionError(event + " has no field " + field)))
                            .toList();
                    Event first = seen.put(identity, event);
                    if (first != null) {
                        throw new AssertionError(kind + identity + " happened twice: as events " + first.seq() + " and "
                                + event.seq() + ".");
                    }
                }
            }
        };
    }
}
