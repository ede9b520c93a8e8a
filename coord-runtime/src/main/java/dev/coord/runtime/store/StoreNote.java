package dev.coord.runtime.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.coord.NotAppliedException;
import dev.coord.core.engine.KnownCommit;
import dev.coord.core.json.Json;
import dev.coord.git.disk.Disk;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a repository remembers of one store: where it is, the last commit made to it from here, and whether it was
 * sealed. A Git directory that cannot be written, as in an agent's sandbox, remembers nothing and stops nothing.
 */
public final class StoreNote implements KnownCommit.Memory {
    private static final Logger LOG = LoggerFactory.getLogger(StoreNote.class);

    private final Path directory;
    private final StoreAddress address;

    StoreNote(Path directory, StoreAddress address) {
        this.directory = directory;
        this.address = address;
    }

    static Optional<StoreNote> in(Path directory) {
        return read(directory.resolve("address"), StoreAddress.class).map(address -> new StoreNote(directory, address));
    }

    public StoreAddress address() {
        return address;
    }

    /** Notes that the store was opened. */
    public void opened() {
        if (in(directory).isEmpty()) {
            tryTo(() -> Disk.write(directory.resolve("address"), Json.write(address)));
        }
    }

    /** Notes that the store takes no more changes. */
    public void sealed() {
        tryTo(() -> Disk.write(directory.resolve("sealed"), ""));
    }

    /** One program's store cannot be told from another's, so its landmark only shows that it is in use. */
    @Override
    public Optional<KnownCommit> recall() {
        return address.equals(StoreAddress.OF_A_PROGRAM) ? Optional.empty() : landmark();
    }

    @Override
    public void keep(KnownCommit landmark) {
        if (landmark().filter(kept -> kept.revision() >= landmark.revision()).isEmpty()) {
            tryTo(() -> Disk.write(directory.resolve("landmark"), Json.write(landmark)));
        }
    }

    @Override
    public void forget() {
        tryTo(() -> {
            Disk.delete(directory.resolve("landmark"));
            Disk.delete(directory.resolve("sealed"));
        });
    }

    boolean wasWritten() {
        return landmark().isPresent();
    }

    boolean wasSealed() {
        return Disk.exists(directory.resolve("sealed"));
    }

    private Optional<KnownCommit> landmark() {
        return read(directory.resolve("landmark"), KnownCommit.class);
    }

    /** These files are not flushed, so a loss of power may leave one empty. */
    private static <T> Optional<T> read(Path file, Class<T> type) {
        try {
            Optional<String> text = Disk.readIfRegular(file);
            return text.isEmpty() ? Optional.empty() : Optional.of(Json.mapper().readValue(text.get(), type));
        } catch (JsonProcessingException | NotAppliedException e) {
            LOG.debug("{} is taken for missing", file, e);
            return Optional.empty();
        }
    }

    private static void tryTo(Runnable write) {
        try {
            write.run();
        } catch (NotAppliedException e) {
            LOG.debug("The repository does not remember this of its store", e);
        }
    }
}
