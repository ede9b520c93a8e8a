package dev.coord.event;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * One entry of the log.
 *
 * @param seq its place, from 1 and without gaps; pass it as a cursor to read on
 * @param kind what happened, such as {@code LeaseGranted}
 * @param source the mechanism that wrote it, such as {@code lease}, or {@code user} for an appended one
 * @param agent whose request wrote it
 * @param data JSON values: strings, {@code Long}s, {@code Double}s, booleans, lists and maps
 */
public record Event(long seq, Instant at, String kind, String source, String agent, Map<String, Object> data) {
    public Event {
        data = Collections.unmodifiableMap(new LinkedHashMap<>(data));
    }

    /** Returns a field of the data as text. */
    public Optional<String> text(String field) {
        return Optional.ofNullable(data.get(field)).map(Object::toString);
    }
}
