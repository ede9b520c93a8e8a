package dev.coord.workflow.run;

import static java.util.Objects.requireNonNull;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.workflow.RunState;
import dev.coord.workflow.definition.Action;
import dev.coord.workflow.definition.Definition;
import dev.coord.workflow.definition.Edge;
import dev.coord.workflow.definition.Field;
import dev.coord.workflow.definition.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a run goes from a step. These are functions of the workflow and a checkpoint alone. */
record StepRouting(Definition definition) {
    /** Returns the run after a step none of whose parts has anything left to do. */
    Checkpoint after(Checkpoint at, List<Part> parts) {
        Step step = definition.outline().step(at.step());
        List<Part> failed = parts.stream()
                .filter(part -> part.in(at).phase() == PartProgress.Phase.FAILED)
                .toList();
        if (!failed.isEmpty()) {
            Part first = failed.get(0);
            String others = failed.size() == 1 ? "" : " (and " + (failed.size() - 1) + " more)";
            return failing(
                    at,
                    first.step().name()
                            + (first.item() == null
                                    ? ""
                                    : " for " + Limits.quote(first.item().toString())) + others + ": "
                            + first.in(at).failure());
        }
        Checkpoint produced = at.adding(gather(step, at, parts));
        if (!RunRules.hasRoom(produced)) {
            return failing(at, step.name() + ": " + RunRules.NO_ROOM);
        }
        try {
            Edge taken = step.edges(Edge.Kind.NEXT).stream()
                    .filter(edge -> edge.condition() == null
                            || (Boolean) definition.evaluate(edge.condition(), produced.fields()))
                    .findFirst()
                    .orElseThrow();
            return entering(produced, taken.to().value());
        } catch (NotAppliedException e) {
            return failing(at, step.name() + ": " + Values.reason(e.getMessage()));
        }
    }

    /** Returns the run after its present step has failed. */
    Checkpoint failing(Checkpoint at, String why) {
        return leaving(at, definition.outline().step(at.step()), Edge.Kind.ON_FAILURE, why);
    }

    /** Returns the run at a step, or beyond it if the step has had its visits or is a stop. */
    Checkpoint entering(Checkpoint at, String name) {
        Step step = definition.outline().step(name);
        Integer bound = step.maxVisits();
        if (bound != null && at.visits().getOrDefault(name, 0) >= bound) {
            return leaving(at, step, Edge.Kind.ON_EXHAUSTED, name + ": It has had its max_visits of " + bound + ".");
        }
        return at.entering(name);
    }

    /** Returns the run at its end, if it stands at a stop. */
    Optional<Checkpoint> stopping(Checkpoint at, List<Part> parts) {
        return definition.outline().step(at.step()).action() instanceof Action.Stop stop
                ? Optional.of(at.ended(
                        stop.succeeded() ? RunState.SUCCEEDED : RunState.FAILED,
                        parts.get(0).with(),
                        null))
                : Optional.empty();
    }

    private Checkpoint leaving(Checkpoint at, Step step, Edge.Kind kind, String why) {
        return step.edges(kind).stream()
                .findFirst()
                .map(edge -> entering(
                        at.adding(Map.of(Field.FAILURE, why)), edge.to().value()))
                .orElseGet(() -> at.ended(RunState.FAILED, Map.of(), why));
    }

    private static Map<String, Object> gather(Step step, Checkpoint at, List<Part> parts) {
        Map<String, Object> fields = new HashMap<>();
        for (Step worker : step.workers()) {
            for (Field field : worker.produces()) {
                List<Object> values = parts.stream()
                        .filter(part -> part.step().name().equals(worker.name()))
                        .map(part -> requireNonNull(part.in(at).output().get(field.name())))
                        .toList();
                fields.put(field.name(), step.each().isPresent() ? values : values.get(0));
            }
        }
        return fields;
    }
}
