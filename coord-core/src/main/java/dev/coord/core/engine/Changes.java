package dev.coord.core.engine;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The writes and events of one attempt. */
final class Changes {
    /** A put, or with no value a delete. */
    record Write(Row<?> row, @Nullable Object value) {}

    final NavigableMap<Key, Write> writes = new TreeMap<>();
    final List<NewEvent> events = new ArrayList<>();

    boolean isEmpty() {
        return writes.isEmpty() && events.isEmpty();
    }

    void write(Row<?> row, @Nullable Object value) {
        writes.put(row.key(), new Write(row, value));
    }

    /** Returns the format that a store is in once it has these writes. */
    int format() {
        int format = StoreFormat.FIRST;
        for (Write write : writes.values()) {
            format = Math.max(format, write.row().format());
        }
        return format;
    }

    void addWritesTo(Commit.Builder commit) {
        writes.forEach((key, write) -> {
            if (write.value() == null) {
                commit.delete(key);
            } else {
                commit.put(key, write.row().encode(write.value()));
            }
        });
    }
}
