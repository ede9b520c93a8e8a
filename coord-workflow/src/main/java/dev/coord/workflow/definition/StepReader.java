package dev.coord.workflow.definition;

import dev.coord.Limits;
import dev.coord.NotAppliedException;
import dev.coord.runtime.yaml.FilePosition;
import dev.coord.runtime.yaml.YamlValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads one step. The key that names its kind decides which other keys it may have. */
final class StepReader {
    static final int MOST_STEPS = 256;

    private static final List<String> KINDS = List.of("run", "handler", "task", "gate", "parallel", "stop");
    private static final List<String> MEMBER_KINDS = KINDS.subList(0, 3);
    private static final List<String> ROUTING = List.of("next", "on_failure", "max_visits", "on_exhausted");
    private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(30);
    private static final int USUAL_LIMIT = 4;
    private static final int MOST_EDGES = 32;
    private static final int MOST_VALUES = 64;
    private static final int MOST_ATTEMPTS = 100;
    private static final int MOST_VISITS = 1000;
    private static final int MOST_AT_ONCE = 64;

    private StepReader() {}

    static Step read(String name, FilePosition place, YamlValue step, boolean isMember) {
        Syntax.name(name, place);
        String kind = kind(name, place, step, isMember);
        step.withKeys(Stream.of(
                        List.of(kind, "description"),
                        keysOf(kind),
                        isMember || kind.equals("stop") ? List.<String>of() : ROUTING)
                .flatMap(List::stream)
                .toArray(String[]::new));
        boolean once = step.get("once").map(YamlValue::bool).orElse(false);
        if (!once && step.get("verify").isPresent()) {
            throw step.placeOfKey("verify")
                    .invalid("Only a step that runs once is verified.", "Add once: true, or remove verify.");
        }
        if (step.get("on_exhausted").isPresent() && !step.get("max_visits").isPresent()) {
            throw step.placeOfKey("on_exhausted")
                    .invalid("Step " + name + " has no bound to exhaust.", "Add max_visits, or remove on_exhausted.");
        }
        boolean isCode = kind.equals("run") || kind.equals("handler");
        return new Step(
                name,
                place,
                action(kind, step),
                with(step.get("with")),
                Syntax.fields(step.get("produces"), false),
                step.get("timeout").map(StepReader::duration).orElse(isCode ? USUAL_TIMEOUT : Limits.LONGEST),
                retry(step.get("retry")),
                once,
                step.get("verify").map(StepReader::verify).orElse(null),
                edges(step),
                step.get("max_visits")
                        .map(bound -> Syntax.count(bound, MOST_VISITS))
                        .orElse(null));
    }

    private static List<String> keysOf(String kind) {
        return switch (kind) {
            case "run", "handler" -> List.of("with", "produces", "timeout", "retry", "once", "verify");
            case "task" -> List.of("agent", "with", "produces", "timeout");
            case "gate" -> List.of("by", "with", "produces", "timeout");
            case "parallel" -> List.of("each", "limit");
            default -> List.of("with");
        };
    }

    private static String kind(String name, FilePosition place, YamlValue step, boolean isMember) {
        List<String> allowed = isMember ? MEMBER_KINDS : KINDS;
        List<String> given =
                step.entries().keySet().stream().filter(KINDS::contains).toList();
        String hint = "Give it exactly one of: " + String.join(", ", allowed) + ".";
        if (given.isEmpty()) {
            throw place.invalid("Step " + name + " does not say what it does.", hint);
        } else if (given.size() > 1) {
            throw step.placeOfKey(given.get(1))
                    .invalid("Step " + name + " has both " + given.get(0) + " and " + given.get(1) + ".", hint);
        } else if (!allowed.contains(given.get(0))) {
            throw step.placeOfKey(given.get(0))
                    .invalid("A member of a parallel group cannot be a " + given.get(0) + " step.", hint);
        }
        return given.get(0);
    }

    private static Action action(String kind, YamlValue step) {
        YamlValue value = step.get(kind);
        return value.place().blame(() -> switch (kind) {
            case "run" -> new Action.Command(value.command());
            case "handler" -> new Action.Handler(Limits.name("handler's name", value.text()));
            case "task" ->
                new Action.Task(Limits.name("task's title", value.text().strip()), LocatedText.of(step.get("agent")));
            case "gate" ->
                new Action.Gate(
                        Limits.text("question", value.text().strip(), Limits.LINE_BYTES),
                        Syntax.items(step.get("by"), MOST_VALUES, "names").stream()
                                .map(name -> Limits.name("name under by", name.text()))
                                .toList());
            case "parallel" -> group(step);
            default -> stop(value.text());
        });
    }

    private static Action group(YamlValue step) {
        YamlValue members = step.get("parallel");
        List<Step> steps = Syntax.entries(members, MOST_STEPS, "steps").entrySet().stream()
                .map(member -> read(member.getKey(), members.placeOfKey(member.getKey()), member.getValue(), true))
                .toList();
        if (steps.isEmpty()) {
            throw members.place().invalid("This group has no steps.", "Name them under parallel.");
        }
        return new Action.Parallel(
                steps,
                step.get("each").map(StepReader::each).orElse(null),
                step.get("limit")
                        .map(limit -> Syntax.count(limit, MOST_AT_ONCE))
                        .orElse(USUAL_LIMIT));
    }

    private static Action.Each each(YamlValue each) {
        if (!each.isMapping() || each.entries().size() != 1) {
            throw NotAppliedException.invalid(
                    "each takes one name and one list field.", "Write it as: each: {test: failing}");
        }
        String item = each.entries().keySet().iterator().next();
        FilePosition place = each.placeOfKey(item);
        return new Action.Each(new LocatedText(Syntax.fieldName(item, place), place), LocatedText.of(each.get(item)));
    }

    private static Action stop(String how) {
        if (!how.equals("succeeded") && !how.equals("failed")) {
            throw NotAppliedException.invalid(
                    "A run cannot stop as " + Limits.quote(how) + ".", "Write stop: succeeded, or stop: failed.");
        }
        return new Action.Stop(how.equals("succeeded"));
    }

    private static Action verify(YamlValue verify) {
        return verify.isMapping()
                ? action("handler", verify.withKeys("handler"))
                : new Action.Command(verify.command());
    }

    /** A list of fields is short for a mapping of each to itself. */
    private static Map<String, LocatedText> with(YamlValue with) {
        Map<String, LocatedText> values = new LinkedHashMap<>();
        if (with.isMapping()) {
            Syntax.entries(with, MOST_VALUES, "values")
                    .forEach((name, value) ->
                            values.put(Syntax.identifier(name, with.placeOfKey(name)), LocatedText.of(value)));
        } else {
            Syntax.items(with, MOST_VALUES, "values")
                    .forEach(
                            field -> values.put(Syntax.identifier(field.text(), field.place()), LocatedText.of(field)));
        }
        return Collections.unmodifiableMap(values);
    }

    private static Step.Retry retry(YamlValue retry) {
        retry.withKeys("attempts", "backoff");
        return new Step.Retry(
                retry.isPresent() ? Syntax.count(retry.get("attempts"), MOST_ATTEMPTS) : 1,
                retry.get("backoff").map(StepReader::duration).orElse(Duration.ofSeconds(1)));
    }

    private static Duration duration(YamlValue value) {
        Duration duration = value.duration();
        if (duration.compareTo(Duration.ofMillis(1)) < 0 || duration.compareTo(Limits.LONGEST) > 0) {
            throw NotAppliedException.invalid(
                    value.text() + " is out of range.", "Give from 1ms to " + Limits.LONGEST.toDays() + "d.");
        }
        return duration;
    }

    private static List<Edge> edges(YamlValue step) {
        List<Edge> edges = new ArrayList<>();
        for (YamlValue branch : Syntax.items(step.get("next"), MOST_EDGES, "branches")) {
            edges.add(
                    branch.isMapping()
                            ? new Edge(
                                    Edge.Kind.NEXT,
                                    branch.withKeys("if", "to").entries().containsKey("if")
                                            ? LocatedText.of(branch.get("if"))
                                            : null,
                                    LocatedText.of(branch.get("to")))
                            : new Edge(Edge.Kind.NEXT, null, LocatedText.of(branch)));
        }
        step.get("on_failure")
                .map(LocatedText::of)
                .ifPresent(to -> edges.add(new Edge(Edge.Kind.ON_FAILURE, null, to)));
        step.get("on_exhausted")
                .map(LocatedText::of)
                .ifPresent(to -> edges.add(new Edge(Edge.Kind.ON_EXHAUSTED, null, to)));
        return List.copyOf(edges);
    }
}
