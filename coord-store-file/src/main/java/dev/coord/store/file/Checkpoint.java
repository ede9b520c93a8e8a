package dev.coord.store.file;

import dev.coord.spi.store.Key;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreState;
import dev.coord.spi.store.StoredRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;

/**
 * The summary of a checkpoint: the store's counters at one place in the journal. Its file goes on with the records.
 *
 * @param recordCount how many records follow
 */
record Checkpoint(
        long lineage, JournalPosition place, long revision, Instant time, long trimmedThrough, int recordCount) {
    private static final int RECORDS_FRAME_BYTES = 256 << 10;

    static Checkpoint of(long lineage, JournalPosition place, StoreState state) {
        return new Checkpoint(
                lineage,
                place,
                state.revision(),
                state.time(),
                state.trimmedThrough(),
                state.records().size());
    }

    static DataFile open(StoreDirectory directory) throws IOException {
        DataFile file = directory.open(directory.checkpoint());
        if (file == null) {
            throw StoreDirectory.missing(directory.checkpoint());
        }
        return file;
    }

    static Checkpoint read(DataFile file) throws IOException {
        FrameBody.Reader in = frameAt(file, StoreDirectory.PREAMBLE).body();
        return new Checkpoint(
                in.number(),
                new JournalPosition(in.count(), in.count(), in.count(), in.count(), in.number(), in.number()),
                in.number(),
                in.time(),
                in.number(),
                in.count());
    }

    /** Reads the records of the file that this summary came from. */
    StoreState load(DataFile file) throws IOException {
        List<StoredRecord> records = new ArrayList<>(recordCount);
        long offset = (long) StoreDirectory.PREAMBLE
                + frameAt(file, StoreDirectory.PREAMBLE).length();
        while (records.size() < recordCount) {
            Frame frame = frameAt(file, offset);
            FrameBody.Reader in = frame.body();
            while (in.hasMore()) {
                records.add(new StoredRecord(new Key(in.text()), in.text(), in.number(), in.number()));
            }
            offset += frame.length();
        }
        return new StoreState(new StoreImage(revision, time, trimmedThrough, place.lastSeq(), records, List.of()));
    }

    /** Replaces the directory's checkpoint with this one. The caller holds the lock. */
    void write(StoreDirectory directory, Collection<StoredRecord> records) throws IOException {
        directory.replace(directory.checkpoint(), file -> {
            FrameBody out = new FrameBody().number(lineage);
            out.count(place.segment()).count(place.offset()).count(place.lastChecksum());
            out.count(place.lastLength()).number(place.lastSeq()).number(place.journalBytes());
            out.number(revision).time(time).number(trimmedThrough).count(recordCount);
            long offset = append(file, StoreDirectory.PREAMBLE, Frame.Kind.SUMMARY, out);
            for (Iterator<StoredRecord> each = records.iterator(); each.hasNext(); ) {
                StoredRecord record = each.next();
                out.text(record.key().text()).text(record.value());
                out.number(record.createdRevision()).number(record.version());
                if (out.size() >= RECORDS_FRAME_BYTES || !each.hasNext()) {
                    offset = append(file, offset, Frame.Kind.RECORDS, out);
                }
            }
        });
    }

    private long append(DataFile file, long offset, Frame.Kind kind, FrameBody body) throws IOException {
        Frame frame = Frame.at(place, 0, kind, 0, body.take());
        file.write(offset, frame.bytes());
        return offset + frame.length();
    }

    private static Frame frameAt(DataFile file, long offset) throws IOException {
        Frame frame = Frame.read(file, offset);
        if (frame == null) {
            throw StoreDirectory.damaged(file.path(), offset, "a frame fails its checksum");
        }
        return frame;
    }
}
