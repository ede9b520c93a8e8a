package dev.coord.work;

import dev.coord.Limits;
import dev.coord.lease.Lease;
import dev.coord.task.TaskId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which task to start, and how.
 *
 * @param task null for the scheduler's choice
 * @param tags the scheduler chooses among the tasks that have all of these
 * @param slug a few words for the branch's name
 * @param claims path patterns to claim, besides the task's own
 * @param exclusiveClaims whether no other holder may claim the paths or submit changes to them
 * @param patience how long to wait while the task is held or blocked, or none is ready
 * @param checkout a checkout to work in, in place of a new worktree
 * @param detaches whether the work is returned {@linkplain Work#detach detached}
 * @param can what the agent can do; the scheduler chooses among the tasks whose needs are all here
 */
public record StartRequest(
        @Nullable TaskId task,
        List<String> tags,
        @Nullable String slug,
        List<String> claims,
        boolean exclusiveClaims,
        Duration ttl,
        Duration patience,
        @Nullable Path checkout,
        boolean detaches,
        List<String> can) {
    public StartRequest {
        tags = List.copyOf(tags);
        claims = List.copyOf(claims);
        Limits.ttl(ttl);
        if (slug != null) {
            Limits.line("slug", slug);
        }
        can = List.copyOf(can);
        can.forEach(ability -> Limits.name("ability", ability));
    }

    /** Makes a request for a task that has no needs. */
    public StartRequest(
            @Nullable TaskId task,
            List<String> tags,
            @Nullable String slug,
            List<String> claims,
            boolean exclusiveClaims,
            Duration ttl,
            Duration patience,
            @Nullable Path checkout,
            boolean detaches) {
        this(task, tags, slug, claims, exclusiveClaims, ttl, patience, checkout, detaches, List.of());
    }

    /** Asks for the scheduler's choice, for {@link Lease#DEFAULT_TTL}, without waiting. */
    public static StartRequest next() {
        return new StartRequest(null, List.of(), null, List.of(), false, Lease.DEFAULT_TTL, Duration.ZERO, null, false);
    }

    /** Asks for this task, which is created if it is new. */
    public static StartRequest task(String id) {
        return new StartRequest(
                new TaskId(id), List.of(), null, List.of(), false, Lease.DEFAULT_TTL, Duration.ZERO, null, false);
    }

    /** Returns this request for an agent that can do these things. */
    public StartRequest can(String... abilities) {
        return new StartRequest(
                task, tags, slug, claims, exclusiveClaims, ttl, patience, checkout, detaches, List.of(abilities));
    }

    /** Returns this request for a task that has all these tags. */
    public StartRequest tagged(String... required) {
        return new StartRequest(
                task, List.of(required), slug, claims, exclusiveClaims, ttl, patience, checkout, detaches, can);
    }

    /** Returns this request with a slug for the branch's name. */
    public StartRequest slug(String words) {
        return new StartRequest(task, tags, words, claims, exclusiveClaims, ttl, patience, checkout, detaches, can);
    }

    /** Returns this request with these patterns claimed as well. */
    public StartRequest claiming(String... patterns) {
        List<String> all = Stream.concat(claims.stream(), Stream.of(patterns)).toList();
        return new StartRequest(task, tags, slug, all, exclusiveClaims, ttl, patience, checkout, detaches, can);
    }

    /** Returns this request with its claims exclusive. */
    public StartRequest exclusive() {
        return new StartRequest(task, tags, slug, claims, true, ttl, patience, checkout, detaches, can);
    }

    /** Returns this request with another TTL. */
    public StartRequest ttl(Duration newTtl) {
        return new StartRequest(task, tags, slug, claims, exclusiveClaims, newTtl, patience, checkout, detaches, can);
    }

    /** Returns this request with a wait. */
    public StartRequest waitingUpTo(Duration timeout) {
        return new StartRequest(task, tags, slug, claims, exclusiveClaims, ttl, timeout, checkout, detaches, can);
    }

    /** Returns this request for an agent with a clone of its own: the checkout around this directory is switched to the branch. */
    public StartRequest here(Path directory) {
        return new StartRequest(task, tags, slug, claims, exclusiveClaims, ttl, patience, directory, detaches, can);
    }

    /** Returns this request for a caller that exits afterwards: the lease does not renew itself, and closing keeps it. */
    public StartRequest detached() {
        return new StartRequest(task, tags, slug, claims, exclusiveClaims, ttl, patience, checkout, true, can);
    }
}
