package dev.coord.workflow.definition;

import dev.coord.runtime.yaml.FilePosition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One step of a workflow, or a member of a parallel group, which has no edges.
 *
 * @param with the expressions whose values it receives, by name
 * @param verify how to learn whether the effect of a {@code once} step took place
 */
public record Step(
        String name,
        FilePosition place,
        Action action,
        Map<String, LocatedText> with,
        List<Field> produces,
        Duration timeout,
        Retry retry,
        boolean once,
        @Nullable Action verify,
        List<Edge> edges,
        @Nullable Integer maxVisits) {

    /** How often a step is tried. The pause doubles after each failure. */
    public record Retry(int attempts, Duration backoff) {
        private static final int MOST_DOUBLINGS = 6;

        /** Returns the pause that follows this many failures. */
        public Duration pauseAfter(int failures) {
            return backoff.multipliedBy(1L << Math.min(failures - 1, MOST_DOUBLINGS));
        }
    }

    /** Returns the steps that do its work: a group's members, or else itself. */
    public List<Step> workers() {
        return action instanceof Action.Parallel group ? group.members() : List.of(this);
    }

    /** Returns the list that it fans out over, if it does. */
    public Optional<Action.Each> each() {
        return action instanceof Action.Parallel group ? Optional.ofNullable(group.each()) : Optional.empty();
    }

    /** Returns its edges of one kind, in order. */
    public List<Edge> edges(Edge.Kind kind) {
        return edges.stream().filter(edge -> edge.kind() == kind).toList();
    }

    /** Returns the fields that a run has once this step has succeeded. A fan-out gathers each into a list. */
    List<Field> yields() {
        return workers().stream()
                .flatMap(worker -> worker.produces.stream())
                .map(field -> each().isPresent()
                        ? new Field(field.name(), field.type().list(), field.place(), null)
                        : field)
                .toList();
    }
}
