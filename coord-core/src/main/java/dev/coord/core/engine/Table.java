package dev.coord.core.engine;

import dev.coord.spi.store.Key;
import java.time.Instant;

/**
 * The records of one type, under one prefix. A key is the table's name and its parts, joined by {@code /}; a part may
 * hold any text.
 *
 * @param format the oldest {@linkplain StoreFormat format} whose releases know all that its records hold. Writing one
 *     raises the store to that format, so that an older release refuses the store and drops nothing
 */
public record Table<T>(String name, Class<T> type, int format) {
    /** Makes a table that every release knows. */
    public Table(String name, Class<T> type) {
        this(name, type, StoreFormat.FIRST);
    }

    /** Returns the record with exactly these parts. */
    public Row<T> at(Object... parts) {
        return new Row<>(new Key(join(parts)), type, format);
    }

    /** Returns the records whose keys begin with these whole parts, in the order of their further parts. */
    public Selection<T> under(Object... parts) {
        return new Selection<>(join(parts) + "/", type);
    }

    /** Returns the records whose keys begin with these parts, the last of which may be only the start of a part. */
    public Selection<T> startingWith(Object... parts) {
        return new Selection<>(join(parts), type);
    }

    /** Returns a part that sorts as the number does, which must not be negative. */
    public static String sortable(long number) {
        String digits = Long.toString(number);
        return "0".repeat(19 - digits.length()) + digits;
    }

    /** Returns a part that sorts as the time does. */
    public static String sortable(Instant time) {
        return sortable(time.toEpochMilli());
    }

    static String partAfter(String prefix, Key key) {
        return key.text()
                .substring(prefix.length())
                .split("/", -1)[0]
                .replace("%2F", "/")
                .replace("%25", "%");
    }

    private String join(Object... parts) {
        StringBuilder key = new StringBuilder(name);
        for (Object part : parts) {
            key.append('/').append(part.toString().replace("%", "%25").replace("/", "%2F"));
        }
        return key.toString();
    }
}
