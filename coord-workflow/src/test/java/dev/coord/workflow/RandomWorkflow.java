package dev.coord.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * A generated workflow, and a plain interpreter of it that shares no code with the validator or the runner. What a step
 * produces, and whether it fails, follows from a seed and the name of its part. The list {@code xs} is modelled by its size.
 */
final class RandomWorkflow {
    private static final List<String> PRODUCED = List.of("a", "b", "c", "xs");
    private static final List<String> READ = List.of("a", "a", "a", "b", "b", "c", "xs", "xs", "failure");

    private enum Kind {
        HANDLER,
        GATE,
        GROUP,
        EACH,
        STOP
    }

    private record Node(
            Kind kind,
            List<String> reads,
            List<String> produces,
            List<Branch> branches,
            int onFailure,
            int maxVisits,
            int onExhausted) {}

    private record Branch(String field, int to) {}

    /** The steps that a run enters, how it ends, and the fields that it then has. */
    record Trace(List<String> steps, RunState state, Map<String, Long> fields) {}

    private final List<Node> nodes = new ArrayList<>();
    private final Random random;

    RandomWorkflow(long seed) {
        random = new Random(seed);
        int last = 2 + random.nextInt(5);
        for (int i = 0; i < last; i++) {
            Kind kind = i == 0 || random.nextBoolean() ? Kind.HANDLER : Kind.values()[random.nextInt(4)];
            List<String> produces =
                    kind == Kind.EACH ? List.of("xs") : pick(PRODUCED, (i == 0 ? 4 : 1) + random.nextInt(4));
            List<Branch> branches = pick(READ, random.nextInt(2)).stream()
                    .map(field -> new Branch(field, random.nextInt(last + 1)))
                    .toList();
            int bound = random.nextInt(4);
            nodes.add(new Node(
                    kind,
                    pick(READ, i == 0 ? 0 : random.nextInt(2)),
                    produces,
                    branches,
                    maybe(last),
                    bound,
                    bound == 0 ? -1 : maybe(last)));
        }
        nodes.add(new Node(Kind.STOP, pick(READ, random.nextInt(3)), List.of(), List.of(), -1, 0, -1));
    }

    String yaml() {
        StringBuilder text = new StringBuilder("name: random\ninputs: {a: int}\nsteps:\n");
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            String with = "with: " + mapping(node.reads, RandomWorkflow::expression);
            Function<List<String>, String> work = fields ->
                    with + ", produces: " + mapping(fields, field -> field.equals("xs") ? "list<int>" : "int");
            text.append("  s" + i + ": {")
                    .append(
                            switch (node.kind) {
                                case HANDLER -> "handler: h, " + work.apply(node.produces);
                                case GATE -> "gate: Go on, " + work.apply(node.produces);
                                case GROUP ->
                                    "parallel: {l%d: {handler: h, %s}, r%d: {handler: h, %s}}"
                                            .formatted(
                                                    i,
                                                    work.apply(node.produces.subList(0, 1)),
                                                    i,
                                                    work.apply(node.produces.subList(1, node.produces.size())));
                                case EACH ->
                                    "each: {x: xs}, parallel: {e" + i + ": {handler: item, " + with
                                            + ", produces: {xs: int}}}";
                                case STOP -> "stop: succeeded, " + with;
                            });
            if (node.kind != Kind.STOP) {
                text.append(", next: [");
                node.branches.forEach(branch ->
                        text.append("{if: '" + expression(branch.field) + " == 1', to: s" + branch.to + "}, "));
                text.append("s" + (i + 1) + "]")
                        .append(node.onFailure < 0 ? "" : ", on_failure: s" + node.onFailure)
                        .append(node.maxVisits == 0 ? "" : ", max_visits: " + node.maxVisits)
                        .append(node.onExhausted < 0 ? "" : ", on_exhausted: s" + node.onExhausted);
            }
            text.append("}\n");
        }
        return text.toString();
    }

    /** Returns what a run must do, and fails if that reads a field which it does not have, or does not end. */
    Trace interpret(long seed) {
        Map<String, Long> fields = new TreeMap<>(Map.of("a", 1L));
        List<String> steps = new ArrayList<>();
        int at = 0;
        for (int turns = 0; at >= 0; turns++) {
            assertThat(turns).as("turns").isLessThan(10_000);
            Node node = nodes.get(at);
            if (node.maxVisits > 0 && Collections.frequency(steps, "s" + at) == node.maxVisits) {
                at = divert(node.onExhausted, fields);
                continue;
            }
            steps.add("s" + at);
            node.reads.forEach(field -> read(fields, field));
            if (node.kind == Kind.STOP) {
                return new Trace(steps, RunState.SUCCEEDED, fields);
            }
            String visit = at + "." + steps.size();
            List<String> parts = switch (node.kind) {
                case GROUP -> List.of("l" + visit, "r" + visit);
                case EACH ->
                    LongStream.range(0, read(fields, "xs"))
                            .mapToObj(i -> "e" + visit + "." + i)
                            .toList();
                default -> List.of("s" + visit);
            };
            if (node.kind != Kind.GATE && parts.stream().anyMatch(part -> fails(seed, part))) {
                at = divert(node.onFailure, fields);
                continue;
            }
            for (int i = 0; node.kind != Kind.EACH && i < node.produces.size(); i++) {
                fields.put(
                        node.produces.get(i),
                        roll(seed, parts.get(Math.min(i, parts.size() - 1)) + node.produces.get(i), 3));
            }
            at = node.branches.stream()
                    .filter(branch -> read(fields, branch.field) == 1)
                    .map(Branch::to)
                    .findFirst()
                    .orElse(at + 1);
        }
        return new Trace(steps, RunState.FAILED, fields);
    }

    static boolean fails(long seed, String part) {
        return roll(seed, part, 5) == 0;
    }

    /** Returns every field that a part could be declared to produce. */
    static Map<String, Object> output(long seed, String part) {
        Map<String, Object> output = new HashMap<>();
        PRODUCED.forEach(field -> output.put(field, roll(seed, part + field, 3)));
        output.put("xs", Collections.nCopies((int) roll(seed, part + "xs", 3), 7L));
        return output;
    }

    /** Returns a real run's fields in the model's terms. */
    static Map<String, Long> modelled(Map<String, Object> fields) {
        Map<String, Long> modelled = new TreeMap<>();
        fields.forEach((name, value) -> modelled.put(
                name, value instanceof List<?> list ? (long) list.size() : value instanceof Long number ? number : 1L));
        return modelled;
    }

    private static long read(Map<String, Long> fields, String field) {
        assertThat(fields).containsKey(field);
        return fields.get(field);
    }

    private static int divert(int to, Map<String, Long> fields) {
        if (to >= 0) {
            fields.put("failure", 1L);
        }
        return to;
    }

    private static long roll(long seed, String what, int sides) {
        return new SplittableRandom(seed * 31 + what.hashCode()).nextLong(sides);
    }

    private static String expression(String field) {
        return field.equals("xs") ? "size(xs)" : field.equals("failure") ? "(size(failure) > 0 ? 1 : 0)" : field;
    }

    private static String mapping(List<String> fields, UnaryOperator<String> value) {
        return fields.stream()
                .map(field -> "%s: '%s'".formatted(field.replace("failure", "why"), value.apply(field)))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private List<String> pick(List<String> from, int count) {
        return random.ints(count, 0, from.size()).mapToObj(from::get).distinct().toList();
    }

    private int maybe(int last) {
        return random.nextBoolean() ? -1 : random.nextInt(last + 1);
    }
}
