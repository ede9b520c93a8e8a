package dev.coord.workflow.definition;

import dev.coord.Limits;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks that the names in a workflow lead somewhere, and that every path through it ends. */
record GraphChecks(Outline outline, Problems problems) {
    void run() {
        checkMembersAndAgents();
        outline.steps().values().forEach(this::checkBranches);
        checkLoops();
        // A misspelt edge cuts off the step that it meant, which is no second mistake.
        if (checkTargets()) {
            checkReach();
        }
    }

    private void checkMembersAndAgents() {
        Set<String> taken = new HashSet<>(outline.steps().keySet());
        outline.workers().forEach(worker -> {
            if (!worker.equals(outline.steps().get(worker.name())) && !taken.add(worker.name())) {
                problems.add(
                        worker.place(),
                        "Another step is called " + worker.name() + " too.",
                        "Give each step a name of its own.");
            }
            if (worker.action() instanceof Action.Task task
                    && !outline.agents().containsKey(task.agent().value())) {
                problems.add(
                        task.agent().place(),
                        "There is no agent " + Limits.quote(task.agent().value()) + ".",
                        Problems.suggest(
                                task.agent().value(), outline.agents().keySet(), "Declare each agent under agents."));
            }
        });
    }

    private void checkBranches(Step step) {
        List<Edge> next = step.edges(Edge.Kind.NEXT);
        if (next.isEmpty() && !(step.action() instanceof Action.Stop)) {
            problems.add(
                    step.place(),
                    "Step " + step.name() + " leads nowhere.",
                    "Give it next: with a step; a run ends at a stop step.");
        } else if (!next.isEmpty() && next.stream().allMatch(edge -> edge.condition() != null)) {
            problems.add(
                    next.get(next.size() - 1).to().place(),
                    "The branches of " + step.name() + " have no default.",
                    "End them with one that has no if: - to: STEP");
        }
        next.stream()
                .dropWhile(edge -> edge.condition() != null)
                .skip(1)
                .forEach(edge -> problems.add(
                        edge.to().place(),
                        "This branch comes after the default, so it is never taken.",
                        "Put the one without an if last."));
    }

    private boolean checkTargets() {
        List<LocatedText> unknown = outline.steps().values().stream()
                .flatMap(step -> step.edges().stream().map(Edge::to))
                .filter(to -> !outline.steps().containsKey(to.value()))
                .distinct()
                .limit(Problems.MOST)
                .toList();
        unknown.forEach(to -> problems.add(
                to.place(),
                "There is no step " + Limits.quote(to.value()) + " to go to.",
                Problems.suggest(
                        to.value(), outline.steps().keySet(), "An edge leads to a step directly under steps.")));
        return unknown.isEmpty();
    }

    private void checkReach() {
        Reachability paths = new Reachability(outline, outline.first(), (step, edge) -> true);
        outline.steps().values().stream()
                .filter(step -> !paths.reach(step.name()))
                .forEach(step -> problems.add(
                        step.place(),
                        "Step " + step.name() + " cannot be reached from "
                                + outline.first().name() + ", where a run starts.",
                        "Lead an edge to it, or remove it."));
    }

    /** A bound limits how often its step runs, and not how often the run is turned away over {@code on_exhausted}. */
    private void checkLoops() {
        Set<String> reported = new HashSet<>();
        for (Step step : outline.steps().values()) {
            new Reachability(
                            outline,
                            step,
                            (from, edge) -> from.maxVisits() == null || edge.kind() == Edge.Kind.ON_EXHAUSTED)
                    .loop()
                    .filter(reported::addAll)
                    .ifPresent(loop -> problems.add(
                            step.place(),
                            "The loop " + String.join(" -> ", loop) + " -> " + step.name() + " has no bound.",
                            "Give one of its steps max_visits, and let on_exhausted lead out of the loop."));
        }
    }
}
