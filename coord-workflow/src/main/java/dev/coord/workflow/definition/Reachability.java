package dev.coord.workflow.definition;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** The steps that can be reached over certain edges, and a shortest way to each. Every check of the graph is one such search. */
final class Reachability {
    private final Map<String, String> cameFrom = new HashMap<>();
    private final String start;

    Reachability(Outline outline, Step from, BiPredicate<Step, Edge> open) {
        start = from.name();
        Deque<Step> frontier = new ArrayDeque<>(List.of(from));
        while (!frontier.isEmpty()) {
            Step step = frontier.remove();
            for (Edge edge : step.edges()) {
                Step next = outline.steps().get(edge.to().value());
                if (next != null && open.test(step, edge) && cameFrom.putIfAbsent(next.name(), step.name()) == null) {
                    frontier.add(next);
                }
            }
        }
    }

    boolean reach(String step) {
        return step.equals(start) || cameFrom.containsKey(step);
    }

    /** Returns the steps on the way to one that is reached. */
    List<String> to(String step) {
        List<String> path = new ArrayList<>(List.of(step));
        while (!path.get(0).equals(start)) {
            path.add(0, requireNonNull(cameFrom.get(path.get(0))));
        }
        return path;
    }

    /** Returns the steps of a way from the start back to it, if there is one. */
    Optional<List<String>> loop() {
        return Optional.ofNullable(cameFrom.get(start)).map(this::to);
    }
}
