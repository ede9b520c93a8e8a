package dev.coord.workflow.definition;

import dev.coord.Limits;
import dev.coord.runtime.yaml.FilePosition;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks every expression, and that each field which it reads is there however the run came to it. */
final class ReadChecks {
    /** A field that is read while at a step, and that the step itself does not supply. */
    private record Read(String step, String field, FilePosition place) {}

    private final Outline outline;
    private final Expressions expressions;
    private final Map<String, Set<String>> yields = new HashMap<>();
    private final Set<Read> reads = new LinkedHashSet<>();

    /** An alias repeats an expression, and its complaint, many times over. */
    private final Map<LocatedText, Optional<Expressions.Checked>> judged = new HashMap<>();

    ReadChecks(Outline outline, Expressions expressions, Problems problems) {
        this.outline = outline;
        this.expressions = expressions;
        outline.steps().values().forEach(step -> collect(step, problems));
    }

    /** Reports each read that some path from {@code start} reaches without its field, given the fields at hand. */
    void requireFrom(Step start, Set<String> atHand, Problems problems) {
        Map<String, Reachability> without = new HashMap<>();
        for (Read read : reads) {
            if (atHand.contains(read.field)) {
                continue;
            }
            Reachability paths = without.computeIfAbsent(
                    read.field,
                    field -> new Reachability(outline, start, (step, edge) -> !supplies(step, edge, field)));
            if (paths.reach(read.step) && !problems.isFull()) {
                problems.add(
                        read.place,
                        "The field " + read.field + " is read here, but is not produced on the path "
                                + String.join(" -> ", paths.to(read.step)) + ".",
                        remedy(read.field));
            }
        }
    }

    private boolean supplies(Step step, Edge edge, String field) {
        return edge.kind() == Edge.Kind.NEXT ? yieldsOf(step).contains(field) : field.equals(Field.FAILURE);
    }

    private String remedy(String field) {
        List<String> producers = outline.steps().values().stream()
                .filter(step -> yieldsOf(step).contains(field))
                .map(Step::name)
                .toList();
        if (field.equals(Field.FAILURE)) {
            return "Read it only after an on_failure or on_exhausted edge.";
        } else if (producers.isEmpty()) {
            return "Only the members of its group see the item of an each, and only an input is there from the start.";
        }
        return "It is there once " + String.join(" or ", producers)
                + " has succeeded. Produce it on that path too, or make it an input with a default.";
    }

    private void collect(Step step, Problems problems) {
        Set<String> item = step.each().map(each -> Set.of(each.item().value())).orElse(Set.of());
        step.each()
                .ifPresent(each -> reads.add(
                        new Read(step.name(), each.list().value(), each.list().place())));
        step.workers().forEach(worker -> worker.with().values().forEach(value -> note(step, value, item, problems)));
        for (Edge edge : step.edges()) {
            LocatedText condition = edge.condition();
            if (condition != null) {
                note(step, condition, yieldsOf(step), problems)
                        .filter(type -> !type.equals(Type.BOOL))
                        .ifPresent(type -> problems.add(
                                condition.place(),
                                "The condition " + Limits.quote(condition.value()) + " is " + type + ", not bool.",
                                "Compare it with something, as in: risk >= 7"));
            }
        }
    }

    private Optional<Type> note(Step step, LocatedText source, Set<String> supplied, Problems problems) {
        Optional<Expressions.Checked> checked = judged.computeIfAbsent(
                source, text -> problems.attempt(text.place(), () -> expressions.check(text.value())));
        checked.stream()
                .flatMap(expression -> expression.reads().stream())
                .filter(field -> !supplied.contains(field))
                .forEach(field -> reads.add(new Read(step.name(), field, source.place())));
        return checked.map(Expressions.Checked::type);
    }

    private Set<String> yieldsOf(Step step) {
        return yields.computeIfAbsent(
                step.name(), name -> Field.types(step.yields()).keySet());
    }
}
