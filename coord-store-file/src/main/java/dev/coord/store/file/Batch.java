package dev.coord.store.file;

import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.StoredEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commits of one batch that passed, as a frame holds them. Read back, they have no conditions.
 *
 * @param showBy the time from which readers no longer wait for its writer to flush it, and do so themselves
 */
record Batch(long firstRevision, Instant at, Instant showBy, List<Commit> commits) {
    /** Longer than most flushes, and short enough that nobody misses the last commit of a process that was killed. */
    private static final Duration WRITERS_TURN = Duration.ofMillis(100);

    /** Returns the commits that passed, or null if none did. */
    static @Nullable Batch passed(List<Commit> commits, List<CommitResult> results) {
        List<Commit> passed = new ArrayList<>(commits.size());
        CommitResult.Applied first = null;
        Instant showBy = Instant.MAX;
        for (int i = 0; i < commits.size(); i++) {
            if (results.get(i) instanceof CommitResult.Applied applied) {
                first = first == null ? applied : first;
                passed.add(commits.get(i));
                showBy = earlier(showBy, commits.get(i).deadline());
            }
        }
        return first == null
                ? null
                : new Batch(
                        first.revision(), first.at(), earlier(showBy, first.at().plus(WRITERS_TURN)), passed);
    }

    static Batch decode(Frame frame) {
        FrameBody.Reader in = frame.body();
        long firstRevision = in.number();
        Instant at = in.time();
        Instant showBy = in.time();
        List<Commit> commits = new ArrayList<>();
        while (in.hasMore()) {
            Commit.Builder commit = Commit.before(Instant.MAX);
            for (int i = in.count(); i > 0; i--) {
                commit.put(new Key(in.text()), in.text());
            }
            for (int i = in.count(); i > 0; i--) {
                commit.delete(new Key(in.text()));
            }
            for (int i = in.count(); i > 0; i--) {
                commit.event(in.text());
            }
            commits.add(commit.build());
        }
        return new Batch(firstRevision, at, showBy, commits);
    }

    byte[] encode() {
        FrameBody out = new FrameBody().number(firstRevision).time(at).time(showBy);
        for (Commit commit : commits) {
            out.count(commit.puts().size());
            commit.puts().forEach((key, value) -> out.text(key.text()).text(value));
            out.count(commit.deletes().size());
            commit.deletes().forEach(key -> out.text(key.text()));
            out.count(commit.events().size());
            commit.events().forEach(out::text);
        }
        return out.take();
    }

    int eventCount() {
        int count = 0;
        for (Commit commit : commits) {
            count += commit.events().size();
        }
        return count;
    }

    List<StoredEvent> eventsAfter(long seq) {
        List<StoredEvent> events = new ArrayList<>();
        for (int i = 0; i < commits.size(); i++) {
            for (String payload : commits.get(i).events()) {
                events.add(new StoredEvent(seq + events.size() + 1, firstRevision + i, at, payload));
            }
        }
        return events;
    }

    private static Instant earlier(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }
}
