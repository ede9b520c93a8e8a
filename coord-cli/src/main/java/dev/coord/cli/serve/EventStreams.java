package dev.coord.cli.serve;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.core.json.Json;
import dev.coord.event.Event;
import dev.coord.event.EventLog;
import dev.coord.event.EventQuery;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** The log as server-sent events. An event's id is its number, so a client that reconnects misses nothing. */
final class EventStreams {
    private static final int MOST_AT_ONCE = 64;
    private static final int PAGE = 256;

    /** Only a write shows that a client has gone, and proxies drop a quiet connection. */
    private static final Duration LONGEST_QUIET = Duration.ofSeconds(10);

    private final EventLog log;
    private final Semaphore places = new Semaphore(MOST_AT_ONCE);

    EventStreams(EventLog log) {
        this.log = log;
    }

    void serve(Exchange exchange) throws IOException {
        Map<String, List<String>> asked = exchange.query("after", "last", "kind", "source", "by");
        Function<String, List<String>> values = name -> asked.getOrDefault(name, List.of());
        long cursor = exchange.header("Last-Event-ID")
                .or(() -> values.apply("after").stream().findFirst())
                .map(EventStreams::number)
                .orElseGet(() -> before(values.apply("last").stream()
                        .findFirst()
                        .map(EventStreams::number)
                        .orElse(0L)));
        if (!places.tryAcquire()) {
            throw NotAppliedException.unavailable(
                    MOST_AT_ONCE + " streams of events are open.", "Close one, or try again later.", null);
        }
        try {
            follow(
                    exchange,
                    new EventQuery(
                            OptionalLong.of(cursor),
                            Set.copyOf(values.apply("kind")),
                            Set.copyOf(values.apply("by")),
                            Set.copyOf(values.apply("source")),
                            PAGE));
        } finally {
            places.release();
        }
    }

    private void follow(Exchange exchange, EventQuery first) throws IOException {
        EventQuery query = first;
        // Read before the reply begins, so that a cursor that was trimmed away gets its error.
        long searched = log.lastSeq();
        List<Event> events = log.read(query);
        OutputStream out = exchange.stream("text/event-stream");
        while (true) {
            StringBuilder text = new StringBuilder(events.isEmpty() ? ":\n\n" : "");
            for (Event event : events) {
                text.append("id: ")
                        .append(event.seq())
                        .append("\ndata: ")
                        .append(Json.write(event))
                        .append("\n\n");
            }
            out.write(text.toString().getBytes(StandardCharsets.UTF_8));
            out.flush();
            query = query.after(
                    events.isEmpty()
                            ? Math.max(searched, query.cursor().orElseThrow())
                            : events.get(events.size() - 1).seq());
            searched = log.lastSeq();
            events = log.await(query, LONGEST_QUIET);
        }
    }

    /** Returns the cursor before the last events, or before the oldest that is kept. */
    private long before(long count) {
        long last = log.lastSeq();
        return log.read(EventQuery.all().limit(1)).stream()
                .mapToLong(oldest -> Math.max(oldest.seq() - 1, last - count))
                .findAny()
                .orElse(last);
    }

    private static long number(String text) {
        if (!text.matches("\\d{1,18}")) {
            throw NotAppliedException.invalid(
                    Limits.quote(text) + " is not a number of events.", "Give a whole number from 0 up.");
        }
        return Long.parseLong(text);
    }
}
