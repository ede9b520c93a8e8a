package dev.coord.workflow.run;

import static java.util.Objects.requireNonNull;

import dev.coord.NotAppliedException;
import dev.coord.core.json.Json;
import dev.coord.workflow.definition.Action;
import dev.coord.workflow.definition.Definition;
import dev.coord.workflow.definition.Field;
import dev.coord.workflow.definition.PinnedFile;
import dev.coord.workflow.definition.Step;
import dev.coord.workflow.definition.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The smallest piece of work that is checkpointed: a step, a member of a group, or a member for one item of a list.
 *
 * @param name {@code STEP.NUMBER}, and {@code .INDEX} for an item
 * @param with the values that it receives
 */
record Part(
        String name,
        Step step,
        Map<String, Object> with,
        @Nullable Object item) {
    static final int MOST = 256;

    /**
     * Returns the parts of the step at which a run stands. They follow from the fields alone, so each runner finds the same.
     *
     * @throws NotAppliedException if an expression has no value, or there is too much
     */
    static List<Part> of(Definition definition, Checkpoint at) {
        Step step = definition.outline().step(at.step());
        List<Part> parts = new ArrayList<>();
        Optional<Action.Each> each = step.each();
        if (each.isEmpty()) {
            step.workers().forEach(worker -> parts.add(of(definition, worker, "." + at.number(), at.fields(), null)));
            return parts;
        }
        List<?> items =
                (List<?>) requireNonNull(at.fields().get(each.get().list().value()));
        if (items.size() * step.workers().size() > MOST) {
            throw NotAppliedException.invalid(
                    each.get().list().value() + " has " + items.size() + " items, and a group has at most " + MOST
                            + " parts.",
                    "Give it fewer.");
        }
        for (int i = 0; i < items.size(); i++) {
            Map<String, Object> fields = new HashMap<>(at.fields());
            fields.put(each.get().item().value(), items.get(i));
            for (Step worker : step.workers()) {
                parts.add(of(definition, worker, "." + at.number() + "." + i, fields, items.get(i)));
            }
        }
        return parts;
    }

    private static Part of(
            Definition definition, Step step, String suffix, Map<String, Object> fields, @Nullable Object item) {
        Map<String, Object> with = new LinkedHashMap<>();
        step.with().forEach((name, expression) -> with.put(name, definition.evaluate(expression, fields)));
        return new Part(step.name() + suffix, step, Values.bounded("What " + step.name() + " receives", with), item);
    }

    /** Returns how far it has come in a run. */
    PartProgress in(Checkpoint at) {
        PartProgress stored = at.parts().get(name);
        return stored != null ? stored : untouched();
    }

    PartProgress untouched() {
        Action action = step.action();
        PartProgress.Kind kind = action instanceof Action.Command
                ? PartProgress.Kind.COMMAND
                : action instanceof Action.Handler
                        ? PartProgress.Kind.HANDLER
                        : action instanceof Action.Task ? PartProgress.Kind.TASK : PartProgress.Kind.GATE;
        String given = PinnedFile.of(Json.write(Arrays.asList(new TreeMap<>(with), item)))
                .sha256()
                .substring(0, 16);
        return new PartProgress(
                kind, step.once(), given, PartProgress.Phase.READY, 0, null, Map.of(), null, null, null, 0);
    }

    Map<String, Type> produces() {
        return Field.types(step.produces());
    }
}
