package dev.coord.spi.store;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The answer to a {@link Read}.
 *
 * @param lastSeq the number of the newest event at this revision, trimmed or not; 0 if there never was one
 * @param records those of the keys that are present
 * @param pages one for each range, in the same order; a page shorter than its range's limit is the last
 */
public record Snapshot(
        long revision, Instant now, long lastSeq, Map<Key, StoredRecord> records, List<List<StoredRecord>> pages) {
    public Snapshot {
        records = Map.copyOf(records);
        pages = pages.stream().<List<StoredRecord>>map(List::copyOf).toList();
    }

    /** Returns the record of a key that was read, if it is present. */
    public Optional<StoredRecord> get(Key key) {
        return Optional.ofNullable(records.get(key));
    }

    /** Returns the version of a key that was read, or {@link Commit#ABSENT}. */
    public long versionOf(Key key) {
        StoredRecord record = records.get(key);
        return record == null ? Commit.ABSENT : record.version();
    }
}
