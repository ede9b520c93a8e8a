package dev.coord.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.coord.NotAppliedException;
import dev.coord.core.transfer.StoreSummary;
import dev.coord.core.transfer.StoreTransfer;
import dev.coord.git.Disk;
import dev.coord.spi.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.UUID;

/** A store's exports, as files. {@link StoreTransfer} does the same with streams. */
public final class StoreFiles {
    private static final byte[] START_OF_AN_EXPORT = "{\"coordExport\":".getBytes(UTF_8);

    private final StoreTransfer transfer;
    private final String agent;

    StoreFiles(Store store, String agent) {
        this.transfer = StoreTransfer.of(store);
        this.agent = agent;
    }

    /** Backs the store up while it goes on working. The file appears whole or not at all, and replaces only an export. */
    public StoreSummary export(Path file) {
        return write(file, () -> {});
    }

    /** Stops the store from taking any further change, and then exports it, for a move. */
    public StoreSummary sealAndExport(Path file) {
        return write(file, () -> transfer.seal(agent));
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
