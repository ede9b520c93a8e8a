package dev.coord.github;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Which repository on GitHub, and how the queue works with it. The token is no setting: it comes from the environment.
 *
 * @param repository its owner and name, such as {@code acme/shop}
 * @param apiUrl the root of the REST API; for GitHub Enterprise Server, {@code https://HOST/api/v3}
 * @param tokenVariable the environment variable that holds the token
 * @param openPullRequests whether {@code submit} opens a pull request; it always does where GitHub merges
 * @param statusContext the name of the commit status that shows the queue's state
 * @param poll how often a merger reads reviews and checks
 * @param timeout how long one request may take
 */
public record GitHubSettings(
        String repository,
        URI apiUrl,
        String tokenVariable,
        LandBy landBy,
        boolean openPullRequests,
        String statusContext,
        Duration poll,
        Duration timeout) {
    private static final Pattern REPOSITORY = Pattern.compile("[\\w-]{1,100}/(?!\\.\\.?$)[\\w.-]{1,100}");
    private static final Pattern VARIABLE = Pattern.compile("[A-Z_][A-Z0-9_]{0,99}");
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    /** How an entry reaches the target. */
    public enum LandBy {
        /** One atomic push of the target and its fence. The merger must be allowed to push to the target. */
        PUSH,
        /** GitHub's merge call, with the head pinned. Protection must require branches to be up to date. */
        MERGE
    }

    public GitHubSettings {
        // A wrong value may be a misplaced secret, so these messages do not repeat it.
        if (!REPOSITORY.matcher(repository).matches()) {
            throw NotAppliedException.invalid(
                    "github.repository is not an owner and a name.", "Give one such as acme/shop.");
        }
        if (!VARIABLE.matcher(tokenVariable).matches()) {
            throw NotAppliedException.invalid(
                    "github.token_env is not the name of a variable in capitals.",
                    "Give a name such as GITHUB_TOKEN, never the token itself.");
        }
        if (!isSafe(apiUrl)) {
            throw NotAppliedException.invalid(
                    "github.api_url is not an https URL without a user, a query or a fragment.",
                    "Give one such as https://HOST/api/v3.");
        }
        apiUrl = URI.create(apiUrl.toString().replaceFirst("/+$", ""));
        Limits.name("status context", statusContext);
        if (Limits.timeoutNanos(poll) == 0 || Limits.timeoutNanos(timeout) == 0) {
            throw NotAppliedException.invalid(
                    "github.poll and github.timeout must be positive.", "Give a time such as 30s.");
        }
    }

    /** Returns the usual settings for a repository on github.com: {@code GITHUB_TOKEN}, and landing by push. */
    public static GitHubSettings of(String repository) {
        return new GitHubSettings(
                repository,
                URI.create("https://api.github.com"),
                "GITHUB_TOKEN",
                LandBy.PUSH,
                false,
                "coord/queue",
                Duration.ofSeconds(15),
                Duration.ofSeconds(30));
    }

    /** Returns these settings for another server. Plain HTTP is accepted only for this machine. */
    public GitHubSettings withApiUrl(URI url) {
        return new GitHubSettings(
                repository, url, tokenVariable, landBy, openPullRequests, statusContext, poll, timeout);
    }

    /** Returns these settings with the token in another variable. */
    public GitHubSettings withTokenVariable(String name) {
        return new GitHubSettings(repository, apiUrl, name, landBy, openPullRequests, statusContext, poll, timeout);
    }

    /** Returns these settings with another way to land. */
    public GitHubSettings withLandBy(LandBy way) {
        return new GitHubSettings(
                repository, apiUrl, tokenVariable, way, openPullRequests, statusContext, poll, timeout);
    }

    /** Returns these settings with {@code submit} opening pull requests, or not. */
    public GitHubSettings withOpenPullRequests(boolean open) {
        return new GitHubSettings(repository, apiUrl, tokenVariable, landBy, open, statusContext, poll, timeout);
    }

    /** Returns these settings with another name for the queue's commit status. */
    public GitHubSettings withStatusContext(String name) {
        return new GitHubSettings(repository, apiUrl, tokenVariable, landBy, openPullRequests, name, poll, timeout);
    }

    /** Returns these settings with another poll. */
    public GitHubSettings withPoll(Duration interval) {
        return new GitHubSettings(
                repository, apiUrl, tokenVariable, landBy, openPullRequests, statusContext, interval, timeout);
    }

    /** Returns these settings with another timeout. */
    public GitHubSettings withTimeout(Duration limit) {
        return new GitHubSettings(
                repository, apiUrl, tokenVariable, landBy, openPullRequests, statusContext, poll, limit);
    }

    private static boolean isSafe(URI url) {
        return url.getHost() != null
                && url.getRawUserInfo() == null
                && url.getRawQuery() == null
                && url.getRawFragment() == null
                && ("https".equals(url.getScheme())
                        || ("http".equals(url.getScheme()) && LOOPBACK.contains(url.getHost())));
    }
}
