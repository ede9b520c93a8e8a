package dev.coord.store.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes checkpoints, so that opening replays little, and deletes the segments that neither the checkpoint nor the event
 * log needs. It serves one thread at a time, which holds the lock except in {@link #isDue}.
 */
final class Compactor {
    /** How much journal may follow the checkpoint. It grows with the checkpoint, which bounds the cost of each commit. */
    enum Threshold {
        WHILE_OPEN(2 << 20, 200),
        AT_CLOSE(8 << 10, 25),
        NONE(0, 0);

        private final long leastBytes;
        private final int percentOfCheckpoint;

        Threshold(long leastBytes, int percentOfCheckpoint) {
            this.leastBytes = leastBytes;
            this.percentOfCheckpoint = percentOfCheckpoint;
        }
    }

    private final StoreDirectory directory;
    private final Replica replica;
    private long coveredBytes;
    private long checkpointBytes;

    Compactor(StoreDirectory directory, Replica replica) {
        this.directory = directory;
        this.replica = replica;
    }

    /** Returns whether a checkpoint is due. It reads the present one only if the last that it knew of is too old. */
    boolean isDue(Threshold threshold) throws IOException {
        if (!isBehind(threshold)) {
            return false;
        }
        current();
        return isBehind(threshold);
    }

    void checkpointIfDue(Threshold threshold) throws IOException {
        if (isDue(threshold)) {
            Replica.Capture capture = replica.capture();
            // Set first, so that a full disk is not tried again at every commit.
            coveredBytes = capture.summary().place().journalBytes();
            capture.summary().write(directory, capture.records());
            sweep();
        }
    }

    /** Frees the space of trimmed events. What the present checkpoint allows goes first, in case the disk is full. */
    void freeTrimmed() throws IOException {
        if (sweep()) {
            coveredBytes = 0;
            checkpointIfDue(Threshold.NONE);
        }
    }

    /** Deletes what is not needed, and returns whether a newer checkpoint would let more go. */
    boolean sweep() throws IOException {
        Checkpoint checkpoint = current();
        Replica.Log log = replica.log();
        Path first = directory.segment(checkpoint.lineage(), 0);
        Path last = directory.segment(checkpoint.lineage(), Integer.MAX_VALUE);
        Path replayed =
                directory.segment(checkpoint.lineage(), checkpoint.place().segment());
        List<Path> own = new ArrayList<>();
        List<Path> unneeded = new ArrayList<>();
        for (Path segment : directory.segments()) {
            (segment.compareTo(first) >= 0 && segment.compareTo(last) <= 0 ? own : unneeded).add(segment);
        }
        int i = 0;
        for (; i + 1 < own.size() && seqBefore(own.get(i + 1)) <= log.trimmedThrough(); i++) {
            if (own.get(i).compareTo(replayed) < 0) {
                unneeded.add(own.get(i));
            }
        }
        if (!unneeded.isEmpty()) {
            // The checkpoint's writer may have died before it flushed the name.
            StoreDirectory.flushNames(directory.path());
            for (Path segment : unneeded) {
                Files.deleteIfExists(segment);
            }
        }
        return i > 0 && own.get(i - 1).compareTo(replayed) >= 0;
    }

    private boolean isBehind(Threshold threshold) {
        long allowed = Math.max(threshold.leastBytes, checkpointBytes * threshold.percentOfCheckpoint / 100);
        return replica.log().end().journalBytes() - coveredBytes > allowed;
    }

    private Checkpoint current() throws IOException {
        try (DataFile file = Checkpoint.open(directory)) {
            Checkpoint checkpoint = Checkpoint.read(file);
            coveredBytes = Math.max(coveredBytes, checkpoint.place().journalBytes());
            checkpointBytes = file.length();
            return checkpoint;
        }
    }

    private long seqBefore(Path segment) throws IOException {
        try (DataFile file = directory.open(segment)) {
            return file == null ? Long.MAX_VALUE : EventReader.seqBefore(file);
        }
    }
}
