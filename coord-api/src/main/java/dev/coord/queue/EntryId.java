package dev.coord.queue;

import dev.coord.Id;
import dev.coord.Limits;

/** The name of an entry in the merge queue. */
public record EntryId(String value) implements Id {
    public EntryId {
        Limits.name("entry id", value);
    }

    @Override
    public String toString() {
        return value;
    }
}
