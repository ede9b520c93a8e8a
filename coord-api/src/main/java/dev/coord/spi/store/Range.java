package dev.coord.spi.store;

import org.jspecify.annotations.Nullable;

/**
 * The first {@code limit} records, in key order, whose keys start with {@code prefix} and are greater than {@code after}.
 * The empty prefix matches every key.
 */
public record Range(String prefix, @Nullable Key after, int limit) {
    public Range {
        if (limit < 1) {
            throw new IllegalArgumentException("A range's limit must be positive, not " + limit);
        }
    }

    /** Returns the first page under a prefix. */
    public static Range of(String prefix, int limit) {
        return new Range(prefix, null, limit);
    }

    /** Returns the page that follows {@code last}. */
    public Range following(Key last) {
        return new Range(prefix, last, limit);
    }

    /** Returns whether the key is under the prefix and past the start. */
    public boolean contains(Key key) {
        return key.text().startsWith(prefix) && (after == null || key.compareTo(after) > 0);
    }
}
