package dev.coord.work;

import dev.coord.Token;
import dev.coord.task.TaskId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a worktree was made for. It lives in that worktree's Git directory, and its token never changes.
 *
 * @param repository the repository's name in the store
 */
public record Manifest(
        String agent, @Nullable TaskId task, String branch, Token token, List<String> claims, String repository) {
    public Manifest {
        claims = List.copyOf(claims);
    }

    /** Returns the variables that a command in the worktree gets: its agent, task, branch and token. */
    public Map<String, String> environment() {
        return Map.of(
                "COORD_AGENT",
                agent,
                "COORD_TASK",
                task == null ? "" : task.value(),
                "COORD_BRANCH",
                branch,
                "COORD_TOKEN",
                token.toString());
    }
}
