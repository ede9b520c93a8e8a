package dev.coord.runtime.queue;

import dev.coord.core.queue.Queues;
import dev.coord.git.GitRepository;
import dev.coord.git.queue.GitQueueRepository;
import dev.coord.queue.QueueSettings;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Assembles the merge queue's parts for a Git repository. */
public final class GitQueues {
    private GitQueues() {}

    /**
     * Returns a repository's queues. It reads nothing until one is used.
     *
     * @param remote where the targets live, or null if they are local
     * @param settings reads the text of the settings file, which is empty if the target has none
     * @param cache where the slots live, such as {@link SlotRunner#userCache()}
     */
    public static Queues of(
            GitRepository repository,
            @Nullable String remote,
            Supplier<String> defaultTarget,
            Function<String, QueueSettings> settings,
            Path cache) {
        return new Queues(
                new GitQueueRepository(repository, remote), new SlotRunner(repository, cache), defaultTarget, settings);
    }
}
