package dev.coord.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.NotAppliedException;
import dev.coord.core.engine.Engine;
import dev.coord.core.engine.KnownCommit;
import dev.coord.core.engine.Session;
import dev.coord.core.transfer.Recovered;
import dev.coord.core.transfer.StoreSummary;
import dev.coord.core.transfer.StoreTransfer;
import dev.coord.git.disk.Disk;
import dev.coord.runtime.store.StoreChoice;
import dev.coord.runtime.store.StoreNote;
import dev.coord.task.TaskId;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Work on the whole store: its exports, as files, and its recovery. {@link StoreTransfer} does the same without Git. */
public final class StoreFiles {
    private static final byte[] START_OF_AN_EXPORT = "{\"coordExport\":".getBytes(UTF_8);

    private final RepositoryWiring wiring;
    private final StoreTransfer transfer;
    private final String agent;

    StoreFiles(RepositoryWiring wiring, String agent) {
        this.wiring = wiring;
        this.transfer = StoreTransfer.of(wiring.shared.engine().store());
        this.agent = agent;
    }

    /** Backs the store up while it goes on working. The file appears whole or not at all, and replaces only an export. */
    public StoreSummary export(Path file) {
        return write(file, () -> {});
    }

    /** Stops the store from taking any further change, and then exports it, for a move. */
    public StoreSummary sealAndExport(Path file) {
        return write(file, () -> {
            transfer.seal(agent);
            wiring.shared.store().note().ifPresent(StoreNote::sealed);
        });
    }

    /** Fills the store, which must be empty, from an export. */
    public StoreSummary restore(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return transfer.restore(in);
        } catch (NoSuchFileException e) {
            throw NotAppliedException.notFound("There is no file " + file + ".", "Check the path.");
        } catch (IOException | UncheckedIOException e) {
            throw NotAppliedException.invalid(file + " cannot be read: " + e.getMessage(), "Name a readable export.");
        }
    }

    /** Reads all that the store holds, and throws if any of it is damaged. */
    public StoreSummary verify() {
        return transfer.verify();
    }

    /** Does what {@link #recover(long)} does, when no other machine has seen much more of the store than this one. */
    public Recovered recover() {
        return recover(0);
    }

    /**
     * Makes the store safe to use after it has lost commits, in a failover or a restore from a backup. Each task that the
     * target shows to have landed is recorded as done, every grant is ended, and later tokens are well above all that
     * this machine has seen. Stop the store's other clients first, and open a new coordinator afterwards.
     *
     * @param highestSeen the highest token or revision that any other machine has seen
     */
    public Recovered recover(long highestSeen) {
        long seenHere = wiring.shared
                .store()
                .memory()
                .recall()
                .map(KnownCommit::revision)
                .orElse(0L);
        // The coordinator's own engine takes no request once it has noticed the loss.
        Session session = new Engine(wiring.shared.engine().store()).session(agent);
        List<TaskId> landed = new ArrayList<>();
        for (RepositoryWiring one : wiring.withOthers()) {
            seenHere = Math.max(seenHere, one.workerParts().highestTokenInWorktrees(one.name));
            landed.addAll(one.workerParts()
                    .queues()
                    .unrecordedLandings(session.in(one.name))
                    .record());
        }
        Recovered done = transfer.recover(agent, highestSeen < 0 ? highestSeen : Math.max(highestSeen, seenHere));
        return new Recovered(done.revision(), done.grantsEnded(), landed);
    }

    /**
     * Makes this the store of every process in the repository that names none, and takes it as it is now, even if it is
     * not the one that was at its address before. Returns that address, without any password.
     *
     * @throws NotAppliedException outside a repository, and for a store whose data ends with the process
     */
    public String use() {
        StoreChoice choice = wiring.shared.store();
        choice.known()
                .orElseThrow(() -> NotAppliedException.invalid(
                        "Only a repository remembers a store, and only one that outlives the process.",
                        "Run this in a repository, and name a durable store."))
                .choose(choice.address());
        return choice.address().toString();
    }

    private StoreSummary write(Path file, Runnable first) {
        Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".tmp");
        try (FileChannel channel = create(file, draft)) {
            first.run();
            StoreSummary summary = transfer.export(Channels.newOutputStream(channel));
            Disk.moveDurably(draft, file);
            return summary;
        } catch (IOException e) {
            throw NotAppliedException.unavailable(
                    file + " could not be written: " + e.getMessage(),
                    "Make room, and export again; a sealed store can still be exported.",
                    e);
        } finally {
            draft.toFile().delete();
        }
    }

    private static FileChannel create(Path file, Path draft) {
        try {
            if (Files.exists(file)) {
                try (InputStream in = Files.newInputStream(file)) {
                    byte[] start = in.readNBytes(START_OF_AN_EXPORT.length);
                    if (start.length > 0 && !Arrays.equals(start, START_OF_AN_EXPORT)) {
                        throw NotAppliedException.invalid(
                                file + " exists, and is not an export.", "Choose another name.");
                    }
                }
            }
            return FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw NotAppliedException.invalid(
                    file + " cannot be written: " + e, "Name a file in a directory that exists.");
        }
    }
}
