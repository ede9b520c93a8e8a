package dev.coord.github;

import dev.coord.spi.Platform;
import dev.coord.spi.alert.IssueTracker;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One repository on GitHub. Making one sends nothing. It is safe for many threads, and is best shared, since it
 * remembers rate limits and which answers have not changed.
 */
public final class GitHub {
    private final GitHubSettings settings;
    private final Rest rest;

    private GitHub(GitHubSettings settings, Rest rest) {
        this.settings = settings;
        this.rest = rest;
    }

    /** Returns the repository, with the token from this process's environment. */
    public static GitHub of(GitHubSettings settings) {
        return of(settings, System::getenv, Platform.system());
    }

    /**
     * Returns the repository.
     *
     * @param environment gives a variable's value; it is asked before each request, so a token may be replaced
     * @param platform times the waits for rate limits
     */
    public static GitHub of(
            GitHubSettings settings, Function<String, @Nullable String> environment, Platform platform) {
        return new GitHub(settings, new Rest(new Wire(settings, environment), new RateLimit(platform), settings));
    }

    /** Returns its settings. */
    public GitHubSettings settings() {
        return settings;
    }

    /** Returns its issues, as a place for alerts. */
    public IssueTracker issues() {
        return new Issues(rest);
    }
}
