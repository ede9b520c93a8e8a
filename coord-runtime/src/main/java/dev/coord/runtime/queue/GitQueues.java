package dev.coord.runtime.queue;

import dev.coord.core.queue.Queues;
import dev.coord.git.Disk;
import dev.coord.git.GitRepository;
import dev.coord.git.queue.GitQueueRepository;
import dev.coord.github.client.GitHub;
import dev.coord.queue.QueueSettings;
import dev.coord.spi.repository.PullRequestHost;
import java.nio.file.Path;
import java.util.Optional;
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
     * @param cache where the slots live, such as {@link Disk#userCache()}
     */
    public static Queues of(
            GitRepository repository,
            @Nullable String remote,
            Supplier<String> defaultTarget,
            Function<String, QueueSettings> settings,
            Path cache) {
        return of(repository, remote, Optional.empty(), defaultTarget, settings, cache);
    }

    /** Returns the queues of a repository whose remote may be on GitHub. */
    public static Queues of(
            GitRepository repository,
            @Nullable String remote,
            Optional<GitHub> github,
            Supplier<String> defaultTarget,
            Function<String, QueueSettings> settings,
            Path cache) {
        SlotRunner runner = new SlotRunner(repository, cache, CheckSecrets.withheld(github));
        Optional<PullRequestHost> host = remote == null || github.isEmpty()
                ? Optional.empty()
                : Optional.of(github.get().host(repository, remote));
        return new Queues(new GitQueueRepository(repository, remote), runner, defaultTarget, settings, host);
    }
}
