package dev.coord.workflow.definition;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A workflow file as it was written, before any check of its meaning.
 *
 * @param directory where commands run
 * @param agents the instructions of each agent
 * @param files the content of each listed file, by its name in the workflow
 * @param steps in the file's order; a run starts at the first
 */
public record Outline(
        String name,
        Path directory,
        List<Field> inputs,
        Map<String, String> agents,
        Map<String, PinnedFile> files,
        Map<String, Step> steps) {

    /** Returns the step at which a run starts. */
    public Step first() {
        return steps.values().iterator().next();
    }

    /** Returns a step that is known to exist. */
    public Step step(String stepName) {
        return requireNonNull(steps.get(stepName), stepName);
    }

    /** Returns every step that does work of its own: all but the groups, and their members instead. */
    public Stream<Step> workers() {
        return steps.values().stream().flatMap(step -> step.workers().stream());
    }
}
