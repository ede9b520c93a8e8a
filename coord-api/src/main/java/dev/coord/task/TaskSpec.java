package dev.coord.task;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a task asks for.
 *
 * @param after the tasks that must be done first
 * @param priority a higher one goes first
 * @param claims the paths that it is expected to change, which are claimed when it starts
 * @param exclusive whether those claims are exclusive
 */
public record TaskSpec(
        TaskId id,
        String title,
        String body,
        List<TaskId> after,
        int priority,
        List<String> tags,
        List<String> claims,
        boolean exclusive) {
    /** The most dependencies or tags of one task. */
    public static final int MOST_LINKS = 1000;

    public TaskSpec {
        Limits.line("title", title);
        Limits.text("body", body, Limits.TEXT_BYTES);
        if (after.size() > MOST_LINKS || tags.size() > MOST_LINKS) {
            throw NotAppliedException.invalid(
                    "Task " + id + " has more than " + MOST_LINKS + " dependencies or tags.",
                    "Group them under fewer.");
        }
        after = List.copyOf(new LinkedHashSet<>(after));
        tags = List.copyOf(new LinkedHashSet<>(tags));
        tags.forEach(tag -> Limits.name("tag", tag));
        claims = List.copyOf(claims);
    }

    /** Returns a task with only an id. */
    public static TaskSpec of(String id) {
        return new TaskSpec(new TaskId(id), "", "", List.of(), 0, List.of(), List.of(), false);
    }

    /** Returns this task with a one-line title. */
    public TaskSpec withTitle(String text) {
        return new TaskSpec(id, text, body, after, priority, tags, claims, exclusive);
    }

    /** Returns this task with its instructions. */
    public TaskSpec withBody(String text) {
        return new TaskSpec(id, title, text, after, priority, tags, claims, exclusive);
    }

    /** Returns this task with these dependencies. */
    public TaskSpec withAfter(String... ids) {
        return new TaskSpec(
                id, title, body, Stream.of(ids).map(TaskId::new).toList(), priority, tags, claims, exclusive);
    }

    /** Returns this task with a priority; the default is 0. */
    public TaskSpec withPriority(int number) {
        return new TaskSpec(id, title, body, after, number, tags, claims, exclusive);
    }

    /** Returns this task with these tags. */
    public TaskSpec withTags(String... names) {
        return new TaskSpec(id, title, body, after, priority, List.of(names), claims, exclusive);
    }

    /** Returns this task with the patterns that it will claim. */
    public TaskSpec withClaims(String... patterns) {
        return new TaskSpec(id, title, body, after, priority, tags, List.of(patterns), exclusive);
    }

    /** Returns this task with its claims exclusive. */
    public TaskSpec withExclusiveClaims() {
        return new TaskSpec(id, title, body, after, priority, tags, claims, true);
    }
}
