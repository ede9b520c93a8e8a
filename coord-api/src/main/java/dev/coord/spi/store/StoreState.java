package dev.coord.spi.store;

import dev.coord.NotAppliedException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A store's records and counters in memory, with the rules for reading and changing them. A store that keeps its live
 * state in memory builds on this class, and adds locking, durability and a place for the events, which are numbered
 * here and never kept.
 *
 * <p>A store with nothing to flush calls {@link #commit}. A durable one calls {@link #judge}, stores the commits that
 * passed, and then calls {@link #apply} for each, as it also does when it replays them.
 *
 * <p>It is not safe for concurrent use.
 */
public final class StoreState {
    private final Map<Key, StoredRecord> byKey = new HashMap<>();
    private final NavigableMap<Key, StoredRecord> inOrder = new TreeMap<>();
    private long revision;
    private long trimmedThrough;
    private long lastSeq;
    private Instant time = Instant.EPOCH;

    /** Creates the state of an empty store. */
    public StoreState() {}

    /** Creates the state that an image describes. It iterates the image's records, and leaves its events alone. */
    public StoreState(StoreImage image) {
        revision = image.revision();
        trimmedThrough = image.trimmedThrough();
        lastSeq = image.lastSeq();
        time = image.time().truncatedTo(ChronoUnit.MILLIS);
        image.records().forEach(this::put);
    }

    /** Returns the number of commits applied so far. */
    public long revision() {
        return revision;
    }

    /** Returns the number of the newest event that was trimmed, or 0. */
    public long trimmedThrough() {
        return trimmedThrough;
    }

    /** Returns the number of the newest event, trimmed or not. */
    public long lastSeq() {
        return lastSeq;
    }

    /** Returns the highest time that was applied or reported. */
    public Instant time() {
        return time;
    }

    /** Returns a live view of the records, in key order. */
    public Collection<StoredRecord> records() {
        return Collections.unmodifiableCollection(inOrder.values());
    }

    /** Returns the store's time when its clock shows {@code clock}: whole milliseconds, and never lower than before. */
    public Instant timeAt(Instant clock) {
        if (clock.toEpochMilli() > time.toEpochMilli()) {
            time = Instant.ofEpochMilli(clock.toEpochMilli());
        }
        return time;
    }

    /** Answers a read when the clock shows {@code clock}. */
    public Snapshot read(Read read, Instant clock) {
        Map<Key, StoredRecord> found = new HashMap<>();
        for (Key key : read.keys()) {
            StoredRecord record = byKey.get(key);
            if (record != null) {
                found.put(key, record);
            }
        }
        List<List<StoredRecord>> pages = new ArrayList<>();
        for (Range range : read.ranges()) {
            pages.add(page(range));
        }
        return new Snapshot(revision, timeAt(clock), lastSeq, found, pages);
    }

    /** Judges and applies a batch, and hands its events to {@code log} in order. */
    public List<CommitResult> commit(List<Commit> batch, StoreTraits traits, Instant clock, Consumer<StoredEvent> log) {
        List<CommitResult> results = judge(batch, traits, clock);
        for (int i = 0; i < batch.size(); i++) {
            if (results.get(i) instanceof CommitResult.Applied applied) {
                apply(batch.get(i), applied.at()).forEach(log);
            }
        }
        return results;
    }

    /** Returns the result that each commit has if those before it that pass are applied. It changes no record. */
    public List<CommitResult> judge(List<Commit> batch, StoreTraits traits, Instant clock) {
        Instant now = timeAt(clock);
        Map<Key, Long> staged = new HashMap<>();
        List<CommitResult> results = new ArrayList<>(batch.size());
        long nextRevision = revision + 1;
        long seq = lastSeq;
        for (Commit commit : batch) {
            Optional<CommitResult.Invalid> invalid = traits.check(commit);
            if (invalid.isPresent()) {
                results.add(invalid.get());
            } else if (!isAsExpected(commit, staged)) {
                results.add(new CommitResult.Conflict());
            } else if (!commit.isOpenAt(now)) {
                results.add(new CommitResult.OutsideWindow());
            } else {
                for (Key key : commit.puts().keySet()) {
                    staged.put(key, nextRevision);
                }
                for (Key key : commit.deletes()) {
                    staged.put(key, Commit.ABSENT);
                }
                seq += commit.events().size();
                results.add(new CommitResult.Applied(nextRevision++, now, seq));
            }
        }
        return results;
    }

    /** Applies a commit as the next revision, whatever its conditions, and returns its events with their stamps. */
    public List<StoredEvent> apply(Commit commit, Instant at) {
        timeAt(at);
        revision++;
        commit.puts().forEach((key, value) -> {
            StoredRecord old = byKey.get(key);
            put(new StoredRecord(key, value, old == null ? revision : old.createdRevision(), revision));
        });
        for (Key key : commit.deletes()) {
            byKey.remove(key);
            inOrder.remove(key);
        }
        List<StoredEvent> events = new ArrayList<>(commit.events().size());
        for (String payload : commit.events()) {
            events.add(new StoredEvent(++lastSeq, revision, at, payload));
        }
        return events;
    }

    /** Notes that the events up to {@code throughSeq}, or all if there are fewer, are gone. */
    public void trim(long throughSeq) {
        trimmedThrough = Math.max(trimmedThrough, Math.min(throughSeq, lastSeq));
    }

    /**
     * Checks that an image may be restored here.
     *
     * @throws NotAppliedException if this state is past revision 0
     */
    public void requireEmpty() {
        if (revision > 0) {
            throw NotAppliedException.invalid(
                    "The store is not empty: it is at revision " + revision + ".", "Restore into a new store.");
        }
    }

    private boolean isAsExpected(Commit commit, Map<Key, Long> staged) {
        for (Map.Entry<Key, Long> expected : commit.expected().entrySet()) {
            StoredRecord record = byKey.get(expected.getKey());
            long version = staged.getOrDefault(expected.getKey(), record == null ? Commit.ABSENT : record.version());
            if (version != expected.getValue()) {
                return false;
            }
        }
        return true;
    }

    private List<StoredRecord> page(Range range) {
        Key first = new Key(range.prefix());
        Key after = range.after();
        Map<Key, StoredRecord> tail = after == null || after.compareTo(first) < 0
                ? inOrder.tailMap(first, true)
                : inOrder.tailMap(after, false);
        List<StoredRecord> page = new ArrayList<>();
        for (StoredRecord record : tail.values()) {
            if (page.size() == range.limit() || !record.key().text().startsWith(range.prefix())) {
                break;
            }
            page.add(record);
        }
        return page;
    }

    private void put(StoredRecord record) {
        byKey.put(record.key(), record);
        inOrder.put(record.key(), record);
    }
}
