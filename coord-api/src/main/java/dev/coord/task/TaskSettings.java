package dev.coord.task;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.spi.text.RefNames;
import java.util.List;

/**
 * How tasks are scheduled and their branches named.
 *
 * @param branchPattern with <code>{task}</code>, and perhaps <code>{slug}</code> and <code>{agent}</code>; a group in
 *     square brackets is dropped when there is no slug
 * @param allowedPrefixes an allocated branch starts with one of these; none means any name
 * @param maxAttempts a task is parked after this many failures
 * @param maxQueue the scheduler starts nothing while this many tasks wait to land
 * @param avoidOverlaps whether the scheduler holds back a task whose paths overlap a live claim
 */
public record TaskSettings(
        String branchPattern, List<String> allowedPrefixes, int maxAttempts, int maxQueue, boolean avoidOverlaps) {
    /** Branches under {@code agent/}, five attempts, and a queue of 64. */
    public static final TaskSettings DEFAULT =
            new TaskSettings("agent/{task}[-{slug}]", List.of("agent/"), 5, 64, true);

    public TaskSettings {
        allowedPrefixes = List.copyOf(allowedPrefixes);
        String sample = branchPattern.replaceAll("\\{(task|slug|agent)}", "x").replaceAll("\\[([^\\[\\]]*)]", "$1");
        if (!branchPattern.contains("{task}")
                || sample.contains("{")
                || sample.length() > 60
                || !RefNames.isBranch(sample)) {
            throw NotAppliedException.invalid(
                    "branches.pattern " + Limits.quote(branchPattern) + " does not give a branch name for each task.",
                    "Use {task}, and perhaps {slug} and {agent}, as in agent/{task}[-{slug}].");
        }
        if (maxAttempts < 1 || maxQueue < 1) {
            throw NotAppliedException.invalid(
                    (maxAttempts < 1 ? "tasks.max_attempts" : "tasks.max_queue") + " must be at least 1.", "Raise it.");
        }
    }

    /** Returns these settings with another pattern and allowed prefixes. */
    public TaskSettings withBranches(String pattern, List<String> prefixes) {
        return new TaskSettings(pattern, prefixes, maxAttempts, maxQueue, avoidOverlaps);
    }

    /** Returns these settings with another number of attempts. */
    public TaskSettings withMaxAttempts(int attempts) {
        return new TaskSettings(branchPattern, allowedPrefixes, attempts, maxQueue, avoidOverlaps);
    }

    /** Returns these settings with another queue length. */
    public TaskSettings withMaxQueue(int length) {
        return new TaskSettings(branchPattern, allowedPrefixes, maxAttempts, length, avoidOverlaps);
    }

    /** Returns these settings with overlaps avoided or not. */
    public TaskSettings withAvoidOverlaps(boolean avoid) {
        return new TaskSettings(branchPattern, allowedPrefixes, maxAttempts, maxQueue, avoid);
    }
}
