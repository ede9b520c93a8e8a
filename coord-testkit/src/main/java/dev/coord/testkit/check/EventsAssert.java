package dev.coord.testkit.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.coord.event.Event;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;

/** AssertJ assertions on a list of events. */
public final class EventsAssert extends AbstractAssert<EventsAssert, List<Event>> {
    private EventsAssert(List<Event> events) {
        super(events, EventsAssert.class);
    }

    /** Starts assertions on events. */
    public static EventsAssert assertThatEvents(List<Event> events) {
        return new EventsAssert(events);
    }

    /** Checks that the events have exactly these kinds, in this order. */
    public EventsAssert hasKinds(String... kinds) {
        assertThat(kinds()).containsExactly(kinds);
        return this;
    }

    /** Checks that these kinds occur in this order, with any others between them. */
    public EventsAssert hasKindsInOrder(String... kinds) {
        assertThat(kinds()).containsSubsequence(kinds);
        return this;
    }

    /** Checks that no event is of this kind. */
    public EventsAssert hasNo(String kind) {
        assertThat(kinds()).doesNotContain(kind);
        return this;
    }

    /** Checks that exactly one event is of this kind and has fields that read as these values do. */
    public EventsAssert hasOne(String kind, Map<String, ?> fields) {
        isNotNull();
        long matches = actual.stream()
                .filter(event -> event.kind().equals(kind))
                .filter(event -> fields.entrySet().stream()
                        .allMatch(field -> event.text(field.getKey())
                                .equals(Optional.of(field.getValue().toString()))))
                .count();
        if (matches != 1) {
            failWithMessage("Expected one %s with %s, but there are %s in %s", kind, fields, matches, actual);
        }
        return this;
    }

    /** Checks that each invariant holds. */
    public EventsAssert upholds(Invariant... invariants) {
        isNotNull();
        Stream.of(invariants).forEach(invariant -> invariant.check(actual));
        return this;
    }

    private List<String> kinds() {
        isNotNull();
        return actual.stream().map(Event::kind).toList();
    }
}
