package dev.coord.runtime.inspection;

import dev.coord.core.engine.Session;
import dev.coord.core.work.WorkerParts;
import dev.coord.git.GitRepository;
import dev.coord.queue.MergeQueue;
import dev.coord.queue.QueueSettings;
import dev.coord.spi.repository.Forge;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A repository as the overview and the doctor look at it.
 *
 * @param remote where the target lives, or null if it is local
 * @param queueSettings reads the text of a settings file
 */
public record InspectedRepository(
        GitRepository local,
        @Nullable String remote,
        Optional<Forge> forge,
        Function<String, QueueSettings> queueSettings,
        Supplier<WorkerParts> parts,
        Session session) {
    MergeQueue queue() {
        return parts.get().queues().open(session);
    }
}
