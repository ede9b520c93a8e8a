package dev.coord.workflow.run;

import dev.coord.ErrorCode;
import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.Outcome;
import dev.coord.workflow.definition.Definition;
import dev.coord.workflow.definition.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fits a run's saved state to a changed workflow, with the same guarantee as the validator gives a new run. */
final class Migration {
    private final Definition to;
    private final Checkpoint at;
    private final List<String> misfits = new ArrayList<>();

    private Migration(Definition to, Checkpoint at) {
        this.to = to;
        this.at = at;
    }

    static Outcome<Checkpoint> fit(Checkpoint at, Definition to) {
        Migration migration = new Migration(to, at);
        Checkpoint fitted = migration.fit();
        return migration.misfits.isEmpty()
                ? Outcome.ok(fitted)
                : Outcome.refused(
                        ErrorCode.VERSION_CONFLICT,
                        "The state of run " + at.run() + " does not fit the changed workflow.\n"
                                + String.join("\n", migration.misfits),
                        "Change the workflow so that it does, or cancel the run and start another.");
    }

    private Checkpoint fit() {
        Step step = to.outline().steps().get(at.step());
        if (step == null) {
            misfits.add("The run stands at the step " + at.step() + ", which is gone.");
            return at;
        }
        Map<String, Object> fields = fields();
        to.problemsFrom(step, fields.keySet())
                .forEach(problem -> misfits.add(
                        problem.file() + ":" + problem.line() + ":" + problem.column() + ": " + problem.message()));
        if (!misfits.isEmpty()) {
            return at;
        }
        // An open gate is asked anew under another name, so that an answer to the old question does not count.
        boolean asks = at.parts().values().stream()
                .anyMatch(part -> part.kind() == PartProgress.Kind.GATE && part.question() != null);
        int number = at.number() + (asks ? 1 : 0);
        return at.migrated(to, number, fields, parts(at.migrated(to, number, fields, Map.of())));
    }

    /** A field that the workflow no longer has is dropped, and a new input takes its default. */
    private Map<String, Object> fields() {
        Map<String, Object> fields = new TreeMap<>();
        to.outline()
                .inputs()
                .forEach(input ->
                        Optional.ofNullable(input.fallback()).ifPresent(value -> fields.put(input.name(), value)));
        Set<String> items = to.outline().steps().values().stream()
                .flatMap(step -> step.each().stream())
                .map(each -> each.item().value())
                .collect(Collectors.toSet());
        at.fields()
                .forEach((name, value) -> to.typeOf(name)
                        .filter(type -> !items.contains(name))
                        .ifPresent(type -> type.fit(value)
                                .ifPresentOrElse(
                                        fitted -> fields.put(name, fitted),
                                        () -> misfits.add("The saved field " + name + " is "
                                                + Limits.quote(value.toString()) + ", which is no " + type + "."))));
        return fields;
    }

    /** Work that is finished, or that may have left a mark, must still be the same work. The rest starts afresh. */
    private Map<String, PartProgress> parts(Checkpoint moved) {
        Map<String, Part> now = new HashMap<>();
        try {
            Part.of(to, moved).forEach(part -> now.put(part.name(), part));
        } catch (NotAppliedException e) {
            misfits.add(e.getMessage());
        }
        Map<String, PartProgress> kept = new TreeMap<>(at.parts());
        kept.entrySet().removeIf(part -> mayStartAfresh(part.getValue(), now.get(part.getKey())));
        kept.replaceAll((name, saved) -> carry(saved, now.get(name)).orElseGet(() -> {
            misfits.add(
                    name
                            + " has begun, so its kind, its once, what it receives and what it produces must stay as they were.");
            return saved;
        }));
        return kept;
    }

    private static boolean mayStartAfresh(PartProgress saved, @Nullable Part part) {
        boolean once = saved.once() || (part != null && part.step().once());
        return !once && saved.phase() != PartProgress.Phase.DONE && saved.kind() != PartProgress.Kind.TASK;
    }

    private static Optional<PartProgress> carry(PartProgress saved, @Nullable Part part) {
        if (part == null) {
            return Optional.empty();
        }
        PartProgress fresh = part.untouched();
        if (fresh.kind() != saved.kind()
                || fresh.once() != saved.once()
                || !fresh.given().equals(saved.given())) {
            return Optional.empty();
        }
        if (saved.phase() != PartProgress.Phase.DONE) {
            // A doubt is settled anew, by the new verify or with the new fields.
            return Optional.of(saved.phase() == PartProgress.Phase.ASKING ? saved.doubted() : saved);
        }
        Map<String, Object> output = new LinkedHashMap<>();
        part.produces()
                .forEach(
                        (name, type) -> type.fit(saved.output().get(name)).ifPresent(value -> output.put(name, value)));
        return output.size() == part.produces().size() ? Optional.of(saved.done(output)) : Optional.empty();
    }
}
