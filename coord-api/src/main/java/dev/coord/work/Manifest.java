package dev.coord.work;

import dev.coord.Token;
import dev.coord.task.TaskId;
import java.util.List;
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
}
