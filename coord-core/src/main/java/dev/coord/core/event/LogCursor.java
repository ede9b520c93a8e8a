package dev.coord.core.event;

import dev.coord.NotAppliedException;
import dev.coord.core.engine.Engine;
import dev.coord.event.Event;
import dev.coord.event.EventQuery;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.StoredEvent;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** A reader's place in the log, which moves past the events that do not match too. */
final class LogCursor {
    private static final int PAGE = 1024;

    private final Engine engine;
    private final EventQuery query;
    private OptionalLong seq;
    private boolean atEnd;

    LogCursor(Engine engine, EventQuery query) {
        this.engine = engine;
        this.query = query;
        this.seq = query.cursor();
    }

    /** Returns the matches in the next page, which may be none although more follow. */
    List<Event> nextPage() {
        EventPage page = engine.events(position(), PAGE);
        if (seq.isPresent() && page.trimmedThrough() > position()) {
            throw NotAppliedException.notFound(
                    "The events after " + position() + " and up to " + page.trimmedThrough()
                            + " were trimmed from the log.",
                    "Read them from the archive, and go on with --after " + page.trimmedThrough());
        }
        List<StoredEvent> events = page.events();
        List<Event> matches =
                events.stream().map(Engine::decode).filter(query::matches).toList();
        seq = OptionalLong.of(
                events.isEmpty()
                        ? Math.max(position(), page.trimmedThrough())
                        : events.get(events.size() - 1).seq());
        atEnd = position() >= page.lastSeq();
        return matches;
    }

    /** Returns the matches up to the end of the log, fetched as they are consumed. */
    Stream<Event> rest() {
        return Stream.iterate(nextPage(), Objects::nonNull, page -> atEnd ? null : nextPage())
                .flatMap(List::stream);
    }

    /** Returns at once unless the last page reached the end of the log. */
    void awaitMore(Duration timeout) {
        if (atEnd) {
            engine.awaitEventsAfter(position(), timeout);
        }
    }

    long position() {
        return seq.orElse(0);
    }
}
