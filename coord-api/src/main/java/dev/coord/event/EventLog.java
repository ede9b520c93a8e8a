package dev.coord.event;

import dev.coord.NotAppliedException;
import dev.coord.OutcomeUnknownException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The log of every change of state. A reader with a cursor misses nothing: if events after its cursor were trimmed, it
 * gets a {@link NotAppliedException} with {@code not-found}, never a silent jump.
 *
 * <p><b>Threads.</b> It is safe for many threads. Each subscription has a thread of its own.
 *
 * <p><b>Blocking.</b> Reading and appending wait for the store. Only {@link #await} waits for others, and an interrupt
 * ends that.
 *
 * <p><b>Failure.</b> A store that cannot be reached is a {@link NotAppliedException}, and a change whose fate could not
 * be learned is an {@link OutcomeUnknownException}. A subscription keeps what ended it as its
 * {@linkplain Subscription#failure() failure}.
 *
 * <pre>{@code
 * EventLog log = coord.agent("observer").events();
 * EventQuery landings = EventQuery.all().kinds(EventKinds.ENTRY_LANDED).after(log.lastSeq());
 * Subscription news = log.subscribe(landings, event -> System.out.println(event.data()));
 * }</pre>
 *
 * <p>Only coord implements this interface, and a later release may add methods to it.
 */
public interface EventLog {
    /**
     * Appends an event with the source {@code user}. The data must be JSON values.
     *
     * @throws NotAppliedException if the kind is no name, or the data is no JSON or too large
     */
    Event append(String kind, Map<String, ?> data);

    /** Returns the matches, oldest first. */
    default List<Event> read(EventQuery query) {
        return stream(query).toList();
    }

    /** Returns the matches, oldest first, fetched a page at a time as they are consumed. */
    Stream<Event> stream(EventQuery query);

    /**
     * Returns the matches as soon as there is one, or none if the timeout runs out first.
     *
     * @throws NotAppliedException if the cursor was trimmed away, or the thread is interrupted
     */
    List<Event> await(EventQuery query, Duration timeout);

    /**
     * Hands each match to the listener, in order, on a thread of its own. It outlasts a store that is unavailable for a
     * while, and ends at the query's limit, on closing, or when the listener throws.
     */
    Subscription subscribe(EventQuery query, Consumer<Event> listener);

    /** Returns the number of the newest event, or 0: the cursor for "from now on". */
    long lastSeq();
}
