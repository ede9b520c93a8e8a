package dev.coord.core.audit;

import dev.coord.ErrorCode;
import dev.coord.NotAppliedException;
import dev.coord.Remedy;
import dev.coord.core.engine.Engine;
import dev.coord.core.json.Json;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.StoredEvent;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** The log, as days in UTC. Time never falls along it, so a day's place is found by bisection. */
final class LogDays {
    private static final int PAGE = 1024;

    private final Engine engine;

    LogDays(Engine engine) {
        this.engine = engine;
    }

    static LocalDate dayOf(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC);
    }

    static Instant startOf(LocalDate day) {
        return day.atStartOfDay(ZoneOffset.UTC).toInstant();
    }

    /** Returns the oldest event that is kept, with the log's bounds. */
    EventPage oldest() {
        return engine.events(0, 1);
    }

    /** Returns the number of the last event before a day, counting those that were trimmed. */
    long lastBefore(LocalDate day) {
        EventPage bounds = oldest();
        long low = bounds.trimmedThrough();
        long high = bounds.lastSeq();
        while (low < high) {
            long middle = low + (high - low) / 2;
            if (isBefore(middle + 1, day)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns a day's events, numbered after {@code after} and up to {@code through}, checked as they are read. */
    Iterator<String> lines(LocalDate day, long after, long through) {
        return new Iterator<>() {
            private Iterator<StoredEvent> page = Collections.emptyIterator();
            private long seq = after;
            private Instant time = startOf(day);

            @Override
            public boolean hasNext() {
                return seq < through;
            }

            @Override
            public String next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                if (!page.hasNext()) {
                    page = engine.events(seq, PAGE).events().iterator();
                }
                StoredEvent event = page.hasNext() ? page.next() : null;
                seq++;
                if (event == null || event.seq() != seq) {
                    throw damaged(day, seq, "is missing");
                }
                if (event.at().isBefore(time) || !dayOf(event.at()).equals(day)) {
                    throw damaged(day, seq, "is out of order in time");
                }
                time = event.at();
                return Json.write(Engine.decode(event));
            }
        };
    }

    private boolean isBefore(long seq, LocalDate day) {
        EventPage page = engine.events(seq - 1, 1);
        return page.trimmedThrough() >= seq
                || page.events().stream()
                        .findFirst()
                        .filter(event -> event.seq() == seq)
                        .orElseThrow(() -> damaged(day, seq, "is missing"))
                        .at()
                        .isBefore(startOf(day));
    }

    private static NotAppliedException damaged(LocalDate day, long seq, String why) {
        return NotAppliedException.of(
                ErrorCode.DAMAGED,
                day + " cannot be archived: event " + seq + " " + why + ".",
                Remedy.of("Check the store", "store verify"),
                null);
    }
}
