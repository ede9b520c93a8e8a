package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.NotAppliedException;
import dev.coord.spi.store.Commit;
import dev.coord.spi.store.CommitResult;
import dev.coord.spi.store.EventPage;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.Read;
import dev.coord.spi.store.Snapshot;
import dev.coord.spi.store.Store;
import dev.coord.spi.store.StoreImage;
import dev.coord.spi.store.StoreState;
import dev.coord.spi.store.StoredEvent;
import dev.coord.spi.store.StoredRecord;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/**
 * A whole store in one file, for the threads of one JVM. Every call reads the file and every change rewrites it, which
 * is slow, and easy to see right.
 */
final class OneFileStore implements Store {
    /** Stands in for what keeps your writers apart: a transaction, a file lock or a compare-and-swap. */
    private static final Object LOCK = new Object();

    private record Contents(StoreState state, List<StoredEvent> log) {}

    private final Path file;
    private final InstantSource clock;
    private Instant reported = Instant.EPOCH;

    OneFileStore(Path file, InstantSource clock) {
        this.file = file;
        this.clock = clock;
    }

    @Override
    public Snapshot read(Read read) {
        synchronized (LOCK) {
            StoreState state = load().state();
            return state.read(read, now(state));
        }
    }

    @Override
    public List<CommitResult> commit(List<Commit> batch) {
        synchronized (LOCK) {
            Contents contents = load();
            // The time is read under the lock, so that a long wait cannot carry a commit past its deadline.
            List<CommitResult> results =
                    contents.state().commit(batch, traits(), now(contents.state()), contents.log()::add);
            save(contents);
            return results;
        }
    }

    @Override
    public EventPage events(long afterSeq, int limit) {
        Contents contents = load();
        return new EventPage(
                contents.log().stream()
                        .filter(event -> event.seq() > afterSeq)
                        .limit(limit)
                        .toList(),
                contents.state().trimmedThrough(),
                contents.state().lastSeq());
    }

    @Override
    public void trim(long throughSeq) {
        synchronized (LOCK) {
            Contents contents = load();
            contents.state().trim(throughSeq);
            contents.log().removeIf(event -> event.seq() <= throughSeq);
            save(contents);
        }
    }

    @Override
    public void restore(StoreImage image) {
        synchronized (LOCK) {
            load().state().requireEmpty();
            Contents contents = new Contents(new StoreState(image), new ArrayList<>());
            image.forEachEvent(contents.log()::add);
            save(contents);
        }
    }

    @Override
    public void close() {}

    /** Returns a time that is behind neither a stored commit nor an earlier answer of this client. */
    private Instant now(StoreState state) {
        state.timeAt(reported);
        reported = state.timeAt(clock.instant());
        return reported;
    }

    private Contents load() {
        if (Files.notExists(file)) {
            return new Contents(new StoreState(), new ArrayList<>());
        }
        try (var in = new DataInputStream(new BufferedInputStream(new FileInputStream(file.toFile())))) {
            List<StoredRecord> records = new ArrayList<>();
            for (int i = in.readInt(); i > 0; i--) {
                records.add(new StoredRecord(new Key(text(in)), text(in), in.readLong(), in.readLong()));
            }
            List<StoredEvent> log = new ArrayList<>();
            for (int i = in.readInt(); i > 0; i--) {
                log.add(new StoredEvent(in.readLong(), in.readLong(), Instant.ofEpochMilli(in.readLong()), text(in)));
            }
            StoreImage image = new StoreImage(
                    in.readLong(), Instant.ofEpochMilli(in.readLong()), in.readLong(), in.readLong(), records, log);
            return new Contents(new StoreState(image), log);
        } catch (IOException e) {
            throw NotAppliedException.unavailable("Cannot read " + file + ".", "Check the disk.", e);
        }
    }

    /** The rename is the one step that changes the store, so a failure here has certainly changed nothing. */
    private void save(Contents contents) {
        StoreState state = contents.state();
        Path draft = file.resolveSibling(file.getFileName() + ".draft");
        try {
            try (var disk = new FileOutputStream(draft.toFile());
                    var out = new DataOutputStream(new BufferedOutputStream(disk))) {
                out.writeInt(state.records().size());
                for (StoredRecord record : state.records()) {
                    text(out, record.key().text());
                    text(out, record.value());
                    numbers(out, record.createdRevision(), record.version());
                }
                out.writeInt(contents.log().size());
                for (StoredEvent event : contents.log()) {
                    numbers(out, event.seq(), event.revision(), event.at().toEpochMilli());
                    text(out, event.payload());
                }
                numbers(out, state.revision(), state.time().toEpochMilli(), state.trimmedThrough(), state.lastSeq());
                out.flush();
                disk.getFD().sync();
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw NotAppliedException.unavailable("Cannot write " + file + ".", "Check the disk.", e);
        }
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), UTF_8);
    }

    private static void text(DataOutputStream out, String text) throws IOException {
        byte[] utf8 = text.getBytes(UTF_8);
        out.writeInt(utf8.length);
        out.write(utf8);
    }

    private static void numbers(DataOutputStream out, long... numbers) throws IOException {
        for (long number : numbers) {
            out.writeLong(number);
        }
    }
}
