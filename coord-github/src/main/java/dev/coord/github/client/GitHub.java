package dev.coord.github.client;

import dev.coord.git.GitRepository;
import dev.coord.git.queue.GitQueueRepository;
import dev.coord.git.queue.Remote;
import dev.coord.github.GitHubSettings;
import dev.coord.queue.QueueSettings;
import dev.coord.spi.Platform;
import dev.coord.spi.repository.Forge;
import dev.coord.spi.repository.PullRequestHost;
import dev.coord.spi.text.RefNames;
import dev.coord.watch.IssueTracker;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One repository on GitHub. Making one sends nothing. It is safe for many threads, and is best shared, since it
 * remembers rate limits and which answers have not changed.
 */
public final class GitHub implements Forge {
    private final GitHubSettings settings;
    private final RestClient rest;
    private final Platform platform;

    private GitHub(GitHubSettings settings, RestClient rest, Platform platform) {
        this.platform = platform;
        this.settings = settings;
        this.rest = rest;
    }

    /**
     * Returns the repository.
     *
     * @param environment gives a variable's value; it is asked before each request, so a token may be replaced
     * @param platform times the waits for rate limits
     */
    public static GitHub of(
            GitHubSettings settings, Function<String, @Nullable String> environment, Platform platform) {
        return new GitHub(
                settings,
                new RestClient(new HttpTransport(settings, environment), new RateLimit(platform), settings),
                platform);
    }

    @Override
    public PullRequestHost pullRequests(Path directory, String remote) {
        GitRepository clone = GitRepository.discover(directory);
        return new GitHubHost(
                settings,
                new PullRequestCalls(rest, settings, platform),
                new Statuses(rest, settings.statusContext()),
                new PullRequestHeads(new Remote(clone.git(), remote)),
                new GitQueueRepository(clone, remote));
    }

    @Override
    public IssueTracker issues() {
        return new Issues(rest);
    }

    @Override
    public List<Safeguard> safeguards(String target, QueueSettings queue) {
        return ProtectionReview.of(target, settings, protection(target), queue);
    }

    @Override
    public Set<String> secretVariables() {
        return Set.of(settings.tokenVariable());
    }

    Protection protection(String branch) {
        return Protection.read(rest, RefNames.requireBranch(branch));
    }
}
