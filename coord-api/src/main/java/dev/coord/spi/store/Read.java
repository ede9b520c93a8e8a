package dev.coord.spi.store;

import java.util.List;

/** What to read at one revision. A key may be named twice, and ranges may overlap. */
public record Read(List<Key> keys, List<Range> ranges) {
    /** Reads only the revision, the time and the end of the log. */
    public static final Read NOTHING = new Read(List.of(), List.of());

    public Read {
        keys = List.copyOf(keys);
        ranges = List.copyOf(ranges);
    }

    /** Reads these keys. */
    public static Read of(Key... keys) {
        return new Read(List.of(keys), List.of());
    }

    /** Reads one range. */
    public static Read of(Range range) {
        return new Read(List.of(), List.of(range));
    }
}
