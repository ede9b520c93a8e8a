package dev.coord.core.transfer;

import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.HeapLimit;
import dev.coord.core.engine.NewEvent;
import dev.coord.core.engine.StoreFormat;
import dev.coord.event.EventKinds;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Range;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoredEvent;
import dev.coord.spi.store.StoredRecord;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Backs a store up, moves it and checks it, keeping every record, revision and event. It never closes the store. */
public final class StoreTransfer {
    private static final int PAGE = 1024;

    private final Store store;

    private StoreTransfer(Store store) {
        this.store = store;
    }

    /** Returns the transfers of an open store. */
    public static StoreTransfer of(Store store) {
        return new StoreTransfer(store);
    }

    /**
     * Stops the store from taking any further change, for good, so that it cannot grant what its successor grants too.
     * Seal it before the export of a move. It can still be read and exported.
     */
    public void seal(String agent) {
        new Engine(store).session(agent).update(tx -> {
            StoreFormat format = StoreFormat.read(tx);
            if (!format.sealed()) {
                tx.put(StoreFormat.ROW, format.withSeal(true));
                tx.emit(NewEvent.event("store", EventKinds.STORE_SEALED));
            }
            return Outcome.ok(true);
        });
    }

    /**
     * Makes a store safe to use after it has lost commits. Every later token is well above {@code highestSeen} and the
     * store's own revision, and every lease, mutex, claim and task grant is ended, with nobody blamed. Stop the store's
     * other clients first. It is harmless to repeat.
     *
     * @param highestSeen the highest token or revision that is known to have been issued; 0 if none is known
     */
    public Recovered recover(String agent, long highestSeen) {
        return new Recovery(new Engine(store).session(agent)).run(highestSeen);
    }

    /** Writes the store as it is at one revision, while it goes on working. The copy of a sealed store is not sealed. */
    public StoreSummary export(OutputStream stream) throws IOException {
        Snapshot snapshot = everything();
        long trimmed = Math.min(store.events(snapshot.lastSeq(), 1).trimmedThrough(), snapshot.lastSeq());
        List<StoredRecord> records = snapshot.pages().get(0);
        ExportFile.Header header = new ExportFile.Header(
                ExportFile.FORMAT, snapshot.revision(), snapshot.now(), trimmed, snapshot.lastSeq(), records.size());
        ExportFile.Out out = new ExportFile.Out(stream);
        out.write(header);
        for (StoredRecord record : records) {
            out.write(new ExportFile.RecordLine(
                    record.key().text(), StoreFormat.unsealed(record), record.createdRevision(), record.version()));
        }
        for (StoredEvent event : events(trimmed, snapshot.lastSeq())) {
            out.write(event);
        }
        out.finish();
        return header.summary();
    }

    /**
     * Fills an empty store from an export, whole or not at all.
     *
     * @throws NotAppliedException if the store has content, or the export is cut, altered or too large for the heap
     */
    public StoreSummary restore(InputStream stream) {
        return HeapLimit.read("The export", () -> restore(new ExportFile.In(stream)));
    }

    private StoreSummary restore(ExportFile.In in) {
        ExportFile.Header header = in.header();
        List<StoredRecord> records = Stream.generate(() -> in.read(ExportFile.RecordLine.class))
                .limit(header.records())
                .map(line ->
                        new StoredRecord(new Key(line.key()), line.value(), line.createdRevision(), line.version()))
                .toList();
        long count = header.summary().events();
        if (count == 0) {
            in.finish();
        }
        // The checksum is tested before the last event is handed over, so that a failure undoes the whole restore.
        Iterator<StoredEvent> events = LongStream.rangeClosed(1, count)
                .mapToObj(number -> {
                    StoredEvent event = in.read(StoredEvent.class);
                    if (number == count) {
                        in.finish();
                    }
                    return event;
                })
                .iterator();
        store.restore(new StoreImage(
                header.revision(), header.time(), header.trimmedThrough(), header.lastSeq(), records, () -> events));
        return header.summary();
    }

    /**
     * Reads every record and event, and checks that they are well formed, in order and without gaps.
     *
     * @throws NotAppliedException with {@code damaged}, naming the first fault
     */
    public StoreSummary verify() {
        Snapshot snapshot = everything();
        for (StoredRecord record : snapshot.pages().get(0)) {
            StoreFormat.requireWellFormed(record);
            require(
                    0 < record.createdRevision()
                            && record.createdRevision() <= record.version()
                            && record.version() <= snapshot.revision(),
                    "The record " + record.key() + " has an impossible version.");
        }
        long trimmed = Math.min(store.events(snapshot.lastSeq(), 1).trimmedThrough(), snapshot.lastSeq());
        StoredEvent last = new StoredEvent(trimmed, 0, Instant.EPOCH, "");
        for (StoredEvent event : events(trimmed, snapshot.lastSeq())) {
            Engine.decode(event);
            require(
                    last.revision() <= event.revision()
                            && event.revision() <= snapshot.revision()
                            && !event.at().isBefore(last.at()),
                    "Event " + event.seq() + " is out of order.");
            last = event;
        }
        return new StoreSummary(
                snapshot.revision(), snapshot.pages().get(0).size(), snapshot.lastSeq() - trimmed, snapshot.lastSeq());
    }

    private Snapshot everything() {
        return store.read(Read.of(Range.of("", Integer.MAX_VALUE)));
    }

    private Iterable<StoredEvent> events(long after, long through) {
        Deque<StoredEvent> page = new ArrayDeque<>();
        return () -> LongStream.rangeClosed(after + 1, through)
                .mapToObj(seq -> {
                    if (page.isEmpty()) {
                        EventPage next = store.events(seq - 1, PAGE);
                        if (next.trimmedThrough() >= seq) {
                            throw NotAppliedException.unavailable(
                                    "The log was trimmed while it was being read.", "Try again.", null);
                        }
                        page.addAll(next.events());
                    }
                    require(
                            !page.isEmpty() && page.getFirst().seq() == seq,
                            "Event " + seq + " is missing from the log.");
                    return page.remove();
                })
                .iterator();
    }

    private static void require(boolean holds, String fault) {
        if (!holds) {
            throw NotAppliedException.damaged(fault, "Import the last good export into a new store.", null);
        }
    }
}
