package dev.coord.store.file;

import dev.coord.NotAppliedException;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.StoreState;
import dev.coord.spi.store.StoreTraits;
import dev.coord.spi.store.StoredRecord;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One store's copy of the live state: the checkpoint, with the journal applied up to the head. Frames past the head are
 * pending: a writer judges against them, and a reader does not see them. It only reads files, and needs no OS lock.
 */
final class Replica implements Closeable {
    /** The flushed part of the event log. */
    record Log(long lineage, JournalPosition end, long trimmedThrough) {}

    /** The journal's end, and the bytes of the pending frames that lead up to it from {@code flushed}. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Tail(long lineage, JournalPosition flushed, JournalPosition end, byte[] pending) {
        boolean isSealed() {
            return end.segment() != flushed.segment();
        }
    }

    /** A checkpoint that is yet to be written. */
    record Capture(Checkpoint summary, List<StoredRecord> records) {}

    private record Pending(Frame frame, @Nullable Batch batch, JournalPosition end) {}

    private final StoreDirectory directory;
    private final JournalHead head;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private StoreState state = new StoreState();
    private long lineage;
    private JournalPosition applied = new JournalPosition(0, 0, 0, 0, 0, 0);
    private JournalPosition end = applied;
    private @Nullable DataFile segment;
    private boolean closed;

    Replica(StoreDirectory directory, JournalHead head) {
        this.directory = directory;
        this.head = head;
    }

    /** Reads what is new, and returns whether the journal and the head agree. If not, only the lock's holder can tell why. */
    synchronized boolean catchUp() throws IOException {
        requireOpen();
        // A restore changes only the checkpoint, and only that of an empty store.
        if (state.revision() == 0 || JournalPosition.segmentOf(head.flushed()) > applied.segment() + 1) {
            loadNewerCheckpoint();
        }
        long flushed = head.flushed();
        do {
            while (!pending.isEmpty() && pending.getFirst().end().position() <= flushed) {
                apply(pending.removeFirst());
            }
        } while (readNext());
        return segment != null && applied.position() == flushed;
    }

    /** Returns whether a pending frame has waited so long that its writer may be dead. */
    synchronized boolean isOverdue(Instant clock) {
        for (Pending next : pending) {
            if (next.batch() != null
                    && !state.timeAt(clock).isBefore(next.batch().showBy())) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether something other than a frame follows the last one. */
    synchronized boolean isTorn() throws IOException {
        byte[] blank = new byte[Frame.HEADER_BYTES];
        return segment != null
                && end.segment() == applied.segment()
                && !Arrays.equals(blank, segment.read(end.offset(), blank.clone(), 0));
    }

    synchronized Snapshot read(Read read, Instant clock) {
        return state.read(read, clock);
    }

    /** Judges a batch as the successor of the pending frames. */
    synchronized List<CommitResult> judge(List<Commit> batch, StoreTraits traits, Instant clock) {
        List<Commit> all = new ArrayList<>();
        for (Pending next : pending) {
            if (next.batch() != null) {
                all.addAll(next.batch().commits());
                state.timeAt(next.batch().at());
            }
        }
        all.addAll(batch);
        return List.copyOf(state.judge(all, traits, clock).subList(all.size() - batch.size(), all.size()));
    }

    synchronized void requireEmpty() {
        state.requireEmpty();
    }

    synchronized Log log() {
        return new Log(lineage, applied, state.trimmedThrough());
    }

    synchronized Tail tail() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (Pending next : pending) {
            bytes.writeBytes(next.frame().bytes());
        }
        return new Tail(lineage, applied, end, bytes.toByteArray());
    }

    synchronized Capture capture() {
        return new Capture(Checkpoint.of(lineage, applied, state), List.copyOf(state.records()));
    }

    synchronized void requireOpen() {
        if (closed) {
            throw NotAppliedException.unavailable(
                    "The store in " + directory.path() + " is closed.", "Open it again.", null);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        leaveSegment();
    }

    private boolean readNext() throws IOException {
        if (end.segment() != applied.segment()) {
            return false;
        }
        if (segment == null) {
            segment = directory.open(directory.segment(lineage, end.segment()));
            if (segment == null) {
                return loadNewerCheckpoint();
            }
        }
        Frame frame = Frame.read(segment, end.offset());
        if (frame == null || frame.previousChecksum() != end.lastChecksum()) {
            return false;
        }
        Batch batch = frame.kind() == Frame.Kind.COMMITS ? Batch.decode(frame) : null;
        end = end.after(frame);
        pending.add(new Pending(frame, batch, end));
        return true;
    }

    private void apply(Pending next) throws IOException {
        Batch batch = next.batch();
        if (batch != null) {
            for (Commit commit : batch.commits()) {
                state.apply(commit, batch.at());
            }
        } else if (next.frame().kind() == Frame.Kind.TRIM) {
            state.trim(next.frame().body().number());
        }
        applied = next.end();
        if (next.frame().kind() == Frame.Kind.SEAL) {
            leaveSegment();
        }
    }

    private boolean loadNewerCheckpoint() throws IOException {
        try (DataFile file = Checkpoint.open(directory)) {
            Checkpoint checkpoint = Checkpoint.read(file);
            if (checkpoint.place().position() <= applied.position()) {
                return false;
            }
            Instant reported = state.time();
            state = checkpoint.load(file);
            state.timeAt(reported);
            lineage = checkpoint.lineage();
            applied = checkpoint.place();
            end = applied;
            pending.clear();
            leaveSegment();
            return true;
        }
    }

    private void leaveSegment() throws IOException {
        try (DataFile old = segment) {
            segment = null;
        }
    }
}
