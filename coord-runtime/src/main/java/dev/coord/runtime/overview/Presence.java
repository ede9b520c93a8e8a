package dev.coord.runtime.overview;

import dev.coord.task.TaskId;
import java.time.Instant;
import java.util.List;

/**
 * An agent that is active in a repository: it holds a lease or a claim there, merges there, or has announced itself.
 *
 * @param until when the last of those runs out, unless it is renewed
 */
public record Presence(String agent, String repository, List<TaskId> tasks, List<String> branches, Instant until) {}
